package cputime_test

import (
	"crypto/sha256"
	"fmt"

	"github.com/weir/weir/internal/cputime"
)

func Example() {
	before := cputime.Used()
	sha256.Sum256(make([]byte, 64<<20))
	fmt.Println("hashing took CPU time:", cputime.Used() > before)
	// Output: hashing took CPU time: true
}
