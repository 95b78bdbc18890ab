package input

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"gopkg.in/ini.v1"
)

const (
	s3Scheme = "s3://"
	// s3Retries rides out a hiccup, yet reports a wrong endpoint within seconds.
	s3Retries = 5
)

// addS3 adds the object or folder that an s3:// URL names. If it names neither,
// it adds the objects whose keys start with it.
func (l *lister) addS3(ctx context.Context, address string) error {
	bucket, prefix, _ := strings.Cut(strings.TrimPrefix(address, s3Scheme), "/")
	client, err := newS3Client()
	if err != nil {
		return err
	}
	var named, others []File
	for object := range client.ListObjectsIter(ctx, bucket, minio.ListObjectsOptions{Prefix: prefix, Recursive: true}) {
		if object.Err != nil {
			return fmt.Errorf("%w (at %s, with the credentials of the AWS_* variables and ~/.aws)", object.Err, client.EndpointURL())
		}
		rest := strings.TrimPrefix(object.Key, prefix)
		switch {
		case strings.HasSuffix(object.Key, "/"), isBelow(prefix, rest) && slices.ContainsFunc(strings.Split(rest, "/"), passedOver):
		case rest == "" || isBelow(prefix, rest):
			named = append(named, s3File(client, bucket, object))
		default:
			others = append(others, s3File(client, bucket, object))
		}
	}
	if len(named) == 0 {
		named = others
	}
	if len(named) == 0 {
		return cmp.Or(ctx.Err(), errors.New("no object has this prefix"))
	}
	slices.SortFunc(named, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	for _, f := range named {
		l.add(f)
	}
	return nil
}

// isBelow reports whether the key prefix+rest lies in the folder that prefix names.
func isBelow(prefix, rest string) bool {
	return prefix == "" || strings.HasSuffix(prefix, "/") || strings.HasPrefix(rest, "/")
}

func s3File(client *minio.Client, bucket string, object minio.ObjectInfo) File {
	key, etag := object.Key, object.ETag
	return File{Path: s3Scheme + bucket + "/" + key, Size: object.Size, ETag: etag,
		open: func(ctx context.Context) (io.ReadCloser, error) {
			var opts minio.GetObjectOptions
			if etag != "" {
				_ = opts.SetMatchETag(etag) // fails only for ""
			}
			body, _, _, err := minio.Core{Client: client}.GetObject(ctx, bucket, key, opts)
			return body, err
		}}
}

// newS3Client takes its settings from the AWS_* variables and the files in
// ~/.aws. Without credentials it is anonymous: it never asks an instance's
// metadata service for any.
func newS3Client() (*minio.Client, error) {
	profile := awsProfile()
	address := cmp.Or(os.Getenv("AWS_ENDPOINT_URL_S3"), os.Getenv("AWS_ENDPOINT_URL"), profile["endpoint_url"], "https://s3.amazonaws.com")
	endpoint, err := url.Parse(address)
	if err != nil || endpoint.Host == "" {
		return nil, errors.New("the S3 endpoint is not a URL: set AWS_ENDPOINT_URL as in https://s3.example.org")
	}
	return minio.New(endpoint.Host, &minio.Options{
		Creds:      credentials.NewChainCredentials([]credentials.Provider{&credentials.EnvAWS{}, &credentials.FileAWSCredentials{}}),
		Secure:     endpoint.Scheme != "http",
		Region:     cmp.Or(os.Getenv("AWS_REGION"), os.Getenv("AWS_DEFAULT_REGION"), profile["region"]),
		MaxRetries: s3Retries,
	})
}

// awsProfile returns the settings of the current profile in the AWS config file, if any.
func awsProfile() map[string]string {
	home, _ := os.UserHomeDir()
	config, err := ini.Load(cmp.Or(os.Getenv("AWS_CONFIG_FILE"), filepath.Join(home, ".aws", "config")))
	if err != nil {
		return nil
	}
	section := cmp.Or(os.Getenv("AWS_PROFILE"), "default")
	if section != "default" {
		section = "profile " + section
	}
	return config.Section(section).KeysHash()
}
