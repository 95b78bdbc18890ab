package api

import (
	"cmp"
	"context"
	"math"
	"net/http"
	"unicode/utf8"

	"github.com/danielgtaylor/huma/v2"

	"provd/api/keys"
	"provd/api/view"
	"provd/document"
	"provd/index"
)

type searchParameters struct {
	Query     string   `query:"q" maxLength:"1024" doc:"Words of the title, author, publisher, licence, URL or id. author:desk looks in one field."`
	ID        string   `query:"id" doc:"This and the next are whole values, such as the name of a facet."`
	URL       string   `query:"url"`
	Domain    string   `query:"domain" doc:"Includes its subdomains."`
	Publisher string   `query:"publisher"`
	Author    string   `query:"author"`
	License   string   `query:"license"`
	Year      string   `query:"year"`
	Tier      tierName `query:"tier"`
	Limit     int      `query:"limit" minimum:"1" maximum:"1000" default:"20"`
	Offset    int      `query:"offset" minimum:"0" maximum:"100000"`
}

type searchResult struct {
	Total  int             `json:"total"`
	Hits   []Listing       `json:"hits" doc:"Best first."`
	Facets index.Breakdown `json:"facets" doc:"Of all the hits, not only this page."`
}

// Listing is a document without its text, as a caller may see it.
type Listing struct {
	Key string `json:"key" doc:"Names this document alone, through all its versions."`
	index.Entry
	Readable bool `json:"readable" doc:"Whether the caller may see its text and usage."`
}

type documentParameters struct {
	Name   string `path:"document" minLength:"1" doc:"The document's key or its id, percent-encoded."`
	URL    string `query:"url" doc:"With source, tells apart documents that share an id."`
	Source string `query:"source"`
	Start  int    `query:"start" minimum:"0" maximum:"1000000000" doc:"Where the text wanted starts, in code points."`
	End    int    `query:"end" minimum:"0" maximum:"1000000000" doc:"Where it ends; 0 is the document's end."`
	Unmask bool   `query:"unmask" doc:"Leave personal data in the text."`
}

type documentText struct {
	Listing
	Length int    `json:"length" doc:"Of the whole text, in code points."`
	Text   string `json:"text" doc:"Masking keeps its length in code points."`
}

func (s *Server) addSearch() {
	register(s, route{
		pattern: "GET /v1/documents", id: "search", access: access{role: keys.Reader},
		summary: "Find documents by their metadata",
	}, s.search)
	register(s, route{
		pattern: "GET /v1/documents/{document}", id: "document", access: access{role: keys.Creator},
		errors:  []int{http.StatusNotFound, http.StatusConflict},
		summary: "Get a document with its text",
		about:   "A creator gets only their own. An id that several documents have is a conflict.",
	}, s.document)
}

func listingFor(caller *keys.Key, found index.Entry) Listing {
	shown := Listing{Key: index.Key(&found.Meta), Entry: found, Readable: caller.Reads(&found.Meta)}
	shown.Meta = view.Meta(caller, found.Meta)
	return shown
}

func (s *Server) search(ctx context.Context, in *searchParameters) (*reply[searchResult], error) {
	found, err := s.db.Search(ctx, index.SearchQuery{
		Text: in.Query, ID: in.ID, URL: in.URL, Domain: in.Domain, Publisher: in.Publisher, Author: in.Author,
		License: in.License, Year: in.Year, Tier: document.Tier(in.Tier), Limit: in.Limit, Offset: in.Offset,
	})
	if err != nil {
		return nil, err
	}
	result := searchResult{Total: found.Total, Hits: make([]Listing, len(found.Hits)), Facets: found.Facets}
	for i, hit := range found.Hits {
		result.Hits[i] = listingFor(callerOf(ctx), hit)
	}
	return &reply[searchResult]{result}, nil
}

func (s *Server) document(ctx context.Context, in *documentParameters) (*reply[documentText], error) {
	snapshot, err := s.db.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	defer snapshot.Release()
	found, err := findOne(ctx, snapshot, in)
	if err != nil {
		return nil, err
	}
	shown := listingFor(callerOf(ctx), found)
	if !shown.Readable {
		return nil, huma.Error403Forbidden("this document is not of the key's publisher or domain")
	}
	doc, err := snapshot.Document(ctx, found.Ref)
	if err != nil {
		return nil, err
	}
	text := view.Passage(doc.Text, in.Start, cmp.Or(in.End, math.MaxInt), in.Unmask)
	return &reply[documentText]{documentText{shown, utf8.RuneCountInString(doc.Text), text}}, nil
}

func findOne(ctx context.Context, snapshot index.Snapshot, in *documentParameters) (index.Entry, error) {
	var found []index.Entry
	for entry, err := range snapshot.Find(ctx, index.Selector{IDs: given(in.Name), Source: in.Source, Keys: given(in.Name)}) {
		if err != nil {
			return index.Entry{}, err
		}
		if in.URL == "" || in.URL == entry.URL {
			found = append(found, entry)
		}
		if len(found) > 1 {
			return index.Entry{}, huma.Error409Conflict("several documents have this id: add url or source, or use the key from a search")
		}
	}
	if len(found) == 0 {
		return index.Entry{}, index.ErrNotFound
	}
	return found[0], nil
}
