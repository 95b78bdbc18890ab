package index

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"provd/index/disk"
	"provd/index/manifest"
)

// Inputs implements Database.
func (db *Local) Inputs(context.Context) (inputs []Input, err error) {
	err = withManifest(db.folder, func(m *manifest.Manifest, _ manifest.Stamp) error {
		inputs, err = readInputs(db.folder, m.Inputs)
		return err
	})
	return inputs, err
}

func readInputs(folder disk.Folder, list manifest.List) ([]Input, error) {
	inputs := []Input{}
	data, err := list.Read(folder)
	if len(data) > 0 {
		err = json.Unmarshal(data, &inputs)
	}
	return inputs, err
}

// editInputs changes the draft's input files, which it gives to edit by path.
func (w *writer) editInputs(edit func(inputs map[string]Input)) error {
	list, err := readInputs(w.db.folder, w.draft.Inputs)
	if err != nil {
		return err
	}
	inputs := make(map[string]Input, len(list))
	for _, input := range list {
		inputs[input.Path] = input
	}
	edit(inputs)
	list = list[:0]
	for _, path := range slices.Sorted(maps.Keys(inputs)) {
		list = append(list, inputs[path])
	}
	var data []byte
	if len(list) > 0 {
		if data, err = json.Marshal(list); err != nil {
			return err
		}
	}
	return w.draft.SetList(w.db.folder, &w.draft.Inputs, data)
}

// mustReread keeps the next ingest from skipping an input as known.
func mustReread(inputs map[string]Input, path string) {
	if input, ok := inputs[path]; ok {
		input.Settings = ""
		inputs[path] = input
	}
}
