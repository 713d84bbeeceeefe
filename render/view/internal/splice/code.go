package splice

import (
	"math"
	"math/bits"
)

// The limits and alphabets of DEFLATE.
const (
	window          = 32768
	minMatch        = 3
	maxMatch        = 258
	endOfBlock      = 256
	literalSymbols  = 286
	distanceSymbols = 30
)

// lengthSymbol returns the symbol and extra bits of a match's length.
func lengthSymbol(length int) (int, word) {
	if length == maxMatch {
		return literalSymbols - 1, 0
	}
	n := uint(length - minMatch)
	extra := uint(bits.Len(n|4)) - 3
	return int(endOfBlock + 1 + 4*extra + n>>extra), newWord(uint64(n&(1<<extra-1)), extra)
}

// A distanceClass is a distance's symbol, and 63 less the number of its extra bits.
type distanceClass struct{ symbol, shift uint8 }

// distanceClasses has the first 256 distances one by one, and all of them in steps of 128.
var distanceClasses = func() (classes [512]distanceClass) {
	for i := range classes {
		n := i
		if i >= 256 {
			n = (i - 256) << 7
		}
		extra := bits.Len(uint(n|2)) - 2
		classes[i] = distanceClass{uint8(2*extra + n>>extra), uint8(63 - extra)}
	}
	return classes
}()

func classOf(distance int) distanceClass {
	far := (256 - distance) >> 63 // a mask, since a branch here could not be predicted
	return distanceClasses[((distance-1)>>(far&7)+far&256)&511]
}

// A histogram counts what a block holds.
type histogram struct {
	literals  [literalSymbols]uint32 // bytes, and the length symbols after foldLengths
	lengths   [256]uint32            // by length less minMatch
	distances [32]uint32
}

// add counts the matches, and the literals around them, between two positions.
func (c *histogram) add(text buffer, matches []match, at, end int) {
	for _, m := range matches {
		for ; at < m.start; at++ {
			c.literals[text.load8(at)]++
		}
		parts := uint32(m.stop-at+maxMatch-1) / maxMatch
		c.lengths[uint8(min(m.stop-at, maxMatch)-minMatch)] += parts
		c.distances[classOf(m.distance).symbol] += parts
		at = m.stop
	}
	for ; at < end; at++ {
		c.literals[text.load8(at)]++
	}
}

func (c *histogram) foldLengths() {
	for i, n := range &c.lengths {
		if n > 0 {
			symbol, _ := lengthSymbol(i + minMatch)
			c.literals[symbol] += n
			c.lengths[i] = 0
		}
	}
}

// expectFartherMatches adds the distances that the start of a page, so far
// only done bytes long, cannot have shown and the rest of it will.
func (c *histogram) expectFartherMatches(done, size int) {
	var total uint32
	for _, n := range c.distances {
		total += n
	}
	first, last := classOf(min(done/2+1, window)).symbol, classOf(min(size, window)).symbol
	for symbol := first; symbol <= last && done < window; symbol++ {
		c.distances[symbol] += total/12 + 1
	}
}

// A code is the Huffman codes of a block. Every symbol has one, so it can write any text.
type code struct {
	literals  [literalSymbols]word
	lengths   [256]word // with their extra bits
	distances [32]word
	spaced    [32]word // the same, with zeros for their extra bits
	header    []word
}

// fit makes c suit the histogram.
func (c *code) fit(counts *histogram) {
	counts.foldLengths()
	fitAlphabet(c.literals[:], counts.literals[:])
	fitAlphabet(c.distances[:distanceSymbols], counts.distances[:])
	for i := range c.lengths {
		symbol, extra := lengthSymbol(i + minMatch)
		c.lengths[i] = c.literals[symbol].then(extra)
	}
	for symbol := range distanceSymbols {
		c.spaced[symbol] = c.distances[symbol].then(newWord(0, uint(max(symbol/2-1, 0))))
	}
	c.describe()
}

func fitAlphabet(codes []word, counts []uint32) {
	var total uint64
	for _, n := range counts {
		total += uint64(n)
	}
	// Scaling to a fixed sum leaves unseen symbols the same small share of any block.
	const sum = 1 << 13
	var weights [literalSymbols]uint32
	for i := range codes {
		weights[i] = 1 + uint32((uint64(counts[i])*sum+total/2)/max(total, 1))
	}
	huffman(codes, weights[:len(codes)], maxCodeSize)
}

// waste estimates how many bits a fitted code would have saved on the histogram.
func (c *code) waste(counts *histogram) float64 {
	counts.foldLengths()
	return wasted(c.literals[:], counts.literals[:]) + wasted(c.distances[:], counts.distances[:])
}

func wasted(codes []word, counts []uint32) float64 {
	var spent, total, entropy float64
	for i, n := range counts {
		if n > 0 {
			count := float64(n)
			total += count
			spent += count * float64(codes[i].size())
			entropy -= count * roughLog2(count)
		}
	}
	const huffmanLoss = 0.15 // bits a symbol, to whole-bit codes and unseen symbols
	return spent - entropy - total*(roughLog2(total+1)+huffmanLoss)
}

// roughLog2 is within 0.01 of the logarithm: the exponent, and a parabola through the mantissa.
func roughLog2(x float64) float64 {
	raw := math.Float64bits(x)
	fraction := float64(int64(raw&(1<<52-1))) / (1 << 52)
	return float64(int(raw>>52)-1023) + fraction*(1.3466-0.3466*fraction)
}

// describe writes the header of a block that uses c and is not the last (RFC 1951 section 3.2.7).
func (c *code) describe() {
	const repeat, minRepeat, maxRepeat = 16, 3, 6
	var sizes [literalSymbols + distanceSymbols]uint8
	for i := range sizes {
		if i < literalSymbols {
			sizes[i] = uint8(c.literals[i].size())
		} else {
			sizes[i] = uint8(c.distances[i-literalSymbols].size())
		}
	}

	type entry struct {
		symbol uint8
		extra  word
	}
	entries := make([]entry, 0, len(sizes))
	var counts [19]uint32
	for i := 0; i < len(sizes); {
		run := 0
		for i > 0 && run < maxRepeat && i+run < len(sizes) && sizes[i+run] == sizes[i-1] {
			run++
		}
		next := entry{symbol: repeat, extra: newWord(uint64(run-minRepeat), 2)}
		if run < minRepeat {
			next, run = entry{symbol: sizes[i]}, 1
		}
		entries = append(entries, next)
		counts[next.symbol]++
		i += run
	}
	var codes [len(counts)]word
	huffman(codes[:], counts[:], 7)

	const dynamicBlock = 0b100
	c.header = append(c.header[:0], newWord(dynamicBlock, 3).
		then(newWord(literalSymbols-257, 5)).then(newWord(distanceSymbols-1, 5)).then(newWord(uint64(len(codes)-4), 4)))
	for _, symbol := range [...]int{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15} {
		c.extendHeader(newWord(uint64(codes[symbol].size()), 3))
	}
	for _, e := range entries {
		c.extendHeader(codes[e.symbol].then(e.extra))
	}
}

func (c *code) extendHeader(w word) {
	if last := &c.header[len(c.header)-1]; last.size()+w.size() <= maxWord {
		*last = last.then(w)
	} else {
		c.header = append(c.header, w)
	}
}

// distance returns the bits of a match's distance.
func (c *code) distance(distance int) word {
	class := classOf(distance)
	return c.spaced[class.symbol&31] | word(distance-1)<<1<<(class.shift&63)
}
