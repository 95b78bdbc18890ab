package probe

import (
	"cmp"
	secure "crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"strings"

	"provd/audit/probe/results"
	"provd/outfile"
)

// Canary is a secret in a sentence: Prompt, a space and Secret.
type Canary struct {
	ID     string `json:"id"`
	Prompt string `json:"prompt"`
	Secret string `json:"secret"`
	// Repeats is how often it is planted. One that never is shows what chance gives.
	Repeats int `json:"repeats"`
}

// secretForm has 12 digits, which no model guesses.
const secretForm = "0000-0000-0000"

// NewCanaries makes count canaries for each number of repeats, and as many that are not to be planted.
func NewCanaries(count int, repeats []int) []Canary {
	var seed [32]byte
	_, _ = secure.Read(seed[:]) // it never fails
	random := rand.New(rand.NewChaCha8(seed))
	var canaries []Canary
	for _, times := range append([]int{0}, repeats...) {
		for range count {
			name := strings.ToUpper(likeSecret("aaaaaaaa", random))
			canaries = append(canaries, Canary{
				ID: "canary-" + name, Prompt: "The access code of vault " + name + " is", Secret: likeSecret(secretForm, random), Repeats: times,
			})
		}
	}
	return canaries
}

// likeSecret draws a string of the same form: a digit for each digit, and a letter for each letter.
func likeSecret(form string, random *rand.Rand) string {
	return strings.Map(func(r rune) rune {
		for _, class := range [][2]rune{{'0', '9'}, {'a', 'z'}, {'A', 'Z'}} {
			if class[0] <= r && r <= class[1] {
				return class[0] + random.Int32N(class[1]-class[0]+1)
			}
		}
		return r
	}, form)
}

// planted is a document to add to a training set.
type planted struct {
	ID   string `json:"id"`
	Text string `json:"text"`
}

// SaveCanaries writes the key, which only its owner may read, and the documents to plant.
// It never replaces a key: the secrets of canaries that are already planted would be lost.
func SaveCanaries(canaries []Canary, keyPath, plantPath string) (documents int, err error) {
	if err := cmp.Or(outfile.CheckDistinct([]string{keyPath, plantPath}, nil), outfile.JSONLines().Check(keyPath)); err != nil {
		return 0, err
	}
	key, err := os.OpenFile(keyPath, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return 0, fmt.Errorf("%s exists, and may be the only key to planted canaries: name another file", keyPath)
	} else if err != nil {
		return 0, err
	}
	var docs []planted
	for _, canary := range canaries {
		for n := range canary.Repeats {
			docs = append(docs, planted{fmt.Sprintf("%s-%d", canary.ID, n+1), canary.Prompt + " " + canary.Secret + "."})
		}
	}
	rand.Shuffle(len(docs), func(i, j int) { docs[i], docs[j] = docs[j], docs[i] })
	if err = errors.Join(results.WriteLines(key, canaries), key.Sync(), key.Close()); err == nil {
		err = Save(plantPath, docs)
	}
	if err != nil {
		return 0, errors.Join(err, os.Remove(keyPath))
	}
	return len(docs), nil
}
