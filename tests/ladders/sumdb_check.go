// Checks a ladder's checkpoints and proofs with Go's own packages for signed notes and logs.
// It reads JSON from standard input, and prints how many checkpoints it accepted.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"
)

type input struct {
	Origin      string
	Keys        []string
	Leaves      []string
	Checkpoints []string
	// Both are by size, from 1, and lead to the tree of all the leaves.
	Consistency []tlog.TreeProof
	Inclusion   []tlog.RecordProof
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	var in input
	check(json.NewDecoder(os.Stdin).Decode(&in))

	var stored []tlog.Hash
	reader := tlog.HashReaderFunc(func(indexes []int64) (hashes []tlog.Hash, _ error) {
		for _, index := range indexes {
			hashes = append(hashes, stored[index])
		}
		return hashes, nil
	})
	for n, leaf := range in.Leaves {
		stored = append(stored, must(tlog.StoredHashes(int64(n), []byte(leaf), reader))...)
	}

	var verifiers []note.Verifier
	for _, key := range in.Keys {
		verifiers = append(verifiers, must(note.NewVerifier(key)))
	}
	for _, checkpoint := range in.Checkpoints {
		text := must(note.Open([]byte(checkpoint), note.VerifierList(verifiers...))).Text
		var size int64
		must(fmt.Sscanf(text, in.Origin+"\n%d", &size))
		if text != fmt.Sprintf("%s\n%d\n%s\n", in.Origin, size, must(tlog.TreeHash(size, reader))) {
			log.Fatalf("another root at size %d", size)
		}
	}

	size := int64(len(in.Leaves))
	root := must(tlog.TreeHash(size, reader))
	for n := int64(0); n < size; n++ {
		check(tlog.CheckTree(in.Consistency[n], size, root, n+1, must(tlog.TreeHash(n+1, reader))))
		check(tlog.CheckRecord(in.Inclusion[n], size, root, n, tlog.RecordHash([]byte(in.Leaves[n]))))
	}
	fmt.Println(len(in.Checkpoints))
}
