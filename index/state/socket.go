package state

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"

	"provd/index/disk"
)

// The socket is in a folder that only its owner can enter, so there is no
// moment at which another user could connect. A connection carries one request
// and its response, in gob.
const (
	socketFolder = "serve"
	socketName   = "socket"
)

// maxSocketPath is within the limit of every system: 104 bytes on macOS, 108 elsewhere.
const maxSocketPath = 100

type response struct {
	Items []Item
	Err   string
}

// atSocket calls use with a path of the socket that is short enough to bind or
// dial. A deep folder is reached through a link that lasts as long as the call.
func atSocket(database disk.Folder, use func(path string) error) error {
	folder := database.Sub(socketFolder)
	if path := folder.Join(socketName); len(path) <= maxSocketPath {
		return use(path)
	}
	target, err := filepath.Abs(folder.Path)
	if err != nil {
		return err
	}
	temp, err := os.MkdirTemp("", "provd")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(temp) }()
	link := filepath.Join(temp, "db")
	if err := os.Symlink(target, link); err != nil {
		return err
	}
	return use(filepath.Join(link, socketName))
}

func listen(database disk.Folder) (listener *net.UnixListener, err error) {
	folder := database.Sub(socketFolder)
	if err := folder.MakePrivate(); err != nil {
		return nil, err
	}
	if err := folder.Remove(socketName); err != nil { // left by a server that was killed
		return nil, err
	}
	err = atSocket(database, func(path string) error {
		if listener, err = net.ListenUnix("unix", &net.UnixAddr{Net: "unix", Name: path}); err == nil {
			listener.SetUnlinkOnClose(false)
		}
		return err
	})
	return listener, err
}

func dial(ctx context.Context, database disk.Folder) (conn net.Conn, err error) {
	err = atSocket(database, func(path string) error {
		conn, err = new(net.Dialer).DialContext(ctx, "unix", path)
		return err
	})
	return conn, err
}

// ask sends a request to the server, and closes the connection.
func ask(ctx context.Context, conn net.Conn, r *request) ([]Item, error) {
	defer func() { _ = conn.Close() }()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	var answer response
	err := gob.NewEncoder(conn).Encode(r)
	if err == nil {
		err = gob.NewDecoder(conn).Decode(&answer)
	}
	if err != nil {
		return nil, errors.Join(ctx.Err(), fmt.Errorf("the running server did not answer: %w", err))
	} else if answer.Err != "" {
		return nil, errors.New(answer.Err)
	}
	return answer.Items, nil
}
