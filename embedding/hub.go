package embedding

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	// DefaultName is the model on the hub that the default table is derived from.
	DefaultName = "sentence-transformers/all-MiniLM-L6-v2"
	// DefaultID is the ID of the default table.
	DefaultID = "813bca3d34169d843df6840a0ae4fd64af9fc3aa6f374244655b71121f713dbf"

	// defaultPatience is how long the hub may be silent, as in its own client.
	defaultPatience = 10 * time.Second
	// connectTimeout is all that a firewall which drops packets can cost.
	connectTimeout = 5 * time.Second
)

// pinnedFile is the first size bytes of a file on the hub.
type pinnedFile struct {
	name   string
	size   int64
	sha256 string
}

// download fetches the default model and derives its table.
func download(ctx context.Context, progress func(done, total int64)) ([]byte, error) {
	if slices.Contains([]string{"1", "ON", "YES", "TRUE"}, strings.ToUpper(os.Getenv("HF_HUB_OFFLINE"))) {
		return nil, errors.New("it is not in the cache, and HF_HUB_OFFLINE forbids a download")
	}
	files := [...]pinnedFile{
		{tokenizerFile, 466247, "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037"},
		// The input embeddings end here, half-way through the file.
		{weightsFile, 47689880, "caee429adb8665fb622c4c529f352c24c6a92050d1f0a752e0b19dda743ffe4c"},
	}
	var contents [len(files)][]byte
	var done int64
	for i, file := range files {
		var err error
		contents[i], err = file.fetch(ctx, func(n int) {
			if done += int64(n); progress != nil {
				progress(done, files[0].size+files[1].size)
			}
		})
		if err != nil {
			return nil, fmt.Errorf("download %s: %w", file.name, err)
		}
	}
	return convert(DefaultName, contents[0], contents[1])
}

// fetch calls received with the size of each part that arrives.
func (f pinnedFile) fetch(ctx context.Context, received func(n int)) ([]byte, error) {
	patience := defaultPatience
	if seconds, err := strconv.ParseUint(os.Getenv("HF_HUB_DOWNLOAD_TIMEOUT"), 10, 31); err == nil && seconds > 0 {
		patience = time.Duration(seconds) * time.Second
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(patience, func() { cancel(fmt.Errorf("the hub was silent for %v", patience)) })
	defer watchdog.Stop()

	hub := strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/")
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, hub+"/"+DefaultName+"/resolve/main/"+f.name, nil)
	if err != nil {
		return nil, err
	}
	client := http.Client{Transport: &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: connectTimeout}).DialContext,
		TLSHandshakeTimeout: connectTimeout,
		DisableKeepAlives:   true,
	}}
	response, err := client.Do(request)
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answered %d %s", request.URL.Host, response.StatusCode, http.StatusText(response.StatusCode))
	}

	const partSize = 64 << 10 // arrives within the patience on any usable line
	data := make([]byte, f.size)
	for part := range slices.Chunk(data, partSize) {
		watchdog.Reset(patience)
		if _, err := io.ReadFull(response.Body, part); err != nil {
			return nil, cmp.Or(context.Cause(ctx), fmt.Errorf("the reply was cut short: %w", err))
		}
		received(len(part))
	}
	if sum := sha256.Sum256(data); hex.EncodeToString(sum[:]) != f.sha256 {
		return nil, fmt.Errorf("its SHA-256 is %x, not the pinned %s", sum, f.sha256)
	}
	return data, nil
}
