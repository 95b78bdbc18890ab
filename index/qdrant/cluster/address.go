// Package cluster talks to Qdrant: it connects to whichever nodes are up, retries,
// and pages through collections. It knows nothing of documents, and imports no
// other package of provd.
package cluster

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strconv"
	"strings"
)

// Scheme starts every address.
const Scheme = "qdrant://"

// KeyVariable names the environment variable with the API key, which in an
// address would show in process lists and logs.
const KeyVariable = "QDRANT_API_KEY"

const defaultPort = "6334"

// Address says where a database is, and how to lay it out if it is new.
type Address struct {
	// Hosts are nodes of one cluster, each as host:port.
	Hosts      []string
	Collection string
	TLS        bool
	// CA is a PEM file of the authorities to trust, if not the system's.
	CA string
	// Shards and Replicas are 0 for the server's defaults.
	Shards, Replicas uint32
}

// Parse reads qdrant://host[:port][,host[:port]...]/collection[?option=value&...].
func Parse(text string) (Address, error) {
	var a Address
	rest, query, _ := strings.Cut(strings.TrimPrefix(text, Scheme), "?")
	hosts, collection, _ := strings.Cut(rest, "/")
	if strings.Contains(rest, "@") {
		return a, fmt.Errorf("a Qdrant address takes no user or key: set %s", KeyVariable)
	}
	a.Collection = strings.TrimSuffix(collection, "/")
	const allowed = "abcdefghijklmnopqrstuvwxyz0123456789_-"
	if a.Collection == "" || strings.Trim(strings.ToLower(a.Collection), allowed) != "" {
		return a, errors.New("name a collection in letters, digits, _ and -, as in qdrant://localhost:6334/corpus")
	}
	for node := range strings.SplitSeq(hosts, ",") {
		u, err := url.Parse("//" + strings.TrimSpace(node))
		if err != nil || u.Hostname() == "" {
			return a, fmt.Errorf("%q is not a Qdrant node such as localhost:6334", node)
		}
		a.Hosts = append(a.Hosts, net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), defaultPort)))
	}
	options, err := url.ParseQuery(query)
	if err != nil {
		return a, fmt.Errorf("the options of the Qdrant address: %w", err)
	}
	for name := range options {
		if err := a.set(name, options.Get(name)); err != nil {
			return a, err
		}
	}
	a.TLS = a.TLS || a.CA != ""
	return a, nil
}

func (a *Address) set(name, value string) (err error) {
	switch name {
	case "tls":
		if a.TLS, err = strconv.ParseBool(cmp.Or(value, "true")); err != nil {
			return fmt.Errorf("tls is %q: give true or false", value)
		}
	case "ca":
		a.CA = value
	case "shards", "replicas":
		n, err := strconv.ParseUint(value, 10, 16)
		if err != nil || n == 0 {
			return fmt.Errorf("%s is %q: give a number from 1", name, value)
		}
		*map[string]*uint32{"shards": &a.Shards, "replicas": &a.Replicas}[name] = uint32(n)
	default:
		return fmt.Errorf("a Qdrant address has no option %q: there are shards, replicas, tls and ca, and the key is read from %s", name, KeyVariable)
	}
	return nil
}

// String returns the address without its options.
func (a Address) String() string { return Scheme + strings.Join(a.Hosts, ",") + "/" + a.Collection }
