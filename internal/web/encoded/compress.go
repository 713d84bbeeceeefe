package encoded

import (
	"bytes"
	"io"

	"github.com/klauspost/compress/gzip"
	brotli "github.com/molecule-man/go-brrr"
)

// Levels of compression, which mean about the same to gzip and to Brotli.
const (
	// quickLevel is for a request that waits: about 100 MB a second.
	quickLevel = 2
	// thoroughLevel is for the background. Brotli's two higher levels take ten times as long for a few percent.
	thoroughLevel = 9
)

// compress offers the content in encoding e. It calls the encoders itself, because fasthttp's
// helpers share one queue with the rest of the process and return nothing when that is full.
func (b *Body) compress(e Encoding, level int) {
	var out bytes.Buffer
	var w io.WriteCloser
	var err error
	if e == Gzip {
		w, err = gzip.NewWriterLevel(&out, level)
	} else {
		w, err = brotli.NewWriterOptions(&out, level, brotliOptions(len(b.Plain())))
	}
	if err != nil {
		return
	}
	if _, err := w.Write(b.Plain()); err == nil && w.Close() == nil {
		b.offer(e, bytes.Clone(out.Bytes()))
	}
}

// brotliOptions gives a small body a small window, since at thoroughLevel any larger one takes a table of 32 MiB.
func brotliOptions(size int) brotli.WriterOptions {
	const smallWindow = 16 // bits
	if size < 1<<smallWindow {
		return brotli.WriterOptions{LGWin: smallWindow}
	}
	return brotli.WriterOptions{}
}

// CompressNow makes sure that a client gets the body compressed if it takes that. The first call
// compresses it quickly, and concurrent ones wait for that.
func (b *Body) CompressNow(accepted Accepted) {
	for e := Gzip; e < encodings; e++ {
		if accepted.Has(e) {
			b.quick[e].Do(func() {
				if b.encoded[e].Load() == nil {
					b.compress(e, quickLevel)
				}
			})
			return
		}
	}
}
