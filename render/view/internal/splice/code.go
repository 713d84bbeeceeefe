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

// A lengthCode is the symbol and extra bits of a match's length.
type lengthCode struct {
	symbol int
	extra  word
}

// lengthCodes are by length less minMatch.
var lengthCodes = func() (codes [256]lengthCode) {
	for n := range uint(len(codes)) {
		extra := uint(bits.Len(n|4)) - 3
		codes[n] = lengthCode{int(endOfBlock + 1 + 4*extra + n>>extra), newWord(uint64(n&(1<<extra-1)), extra)}
	}
	codes[maxMatch-minMatch] = lengthCode{symbol: literalSymbols - 1}
	return codes
}()

// distanceClass returns a distance's symbol, but 30 for symbol 0. The symbol is a logarithm with one bit
// after the point, which the top of a float holds as well.
func distanceClass(distance int) uint32 { return math.Float32bits(float32(2*distance-1)) >> 22 & 31 }

func distanceSymbol(distance int) uint32 { return distanceClass(distance) % distanceSymbols }

// A histogram counts the symbols of a block.
type histogram struct {
	literals  [literalSymbols]uint32 // bytes, then lengths
	distances [distanceSymbols]uint32
}

func (c *histogram) addLength(length int, times uint32) {
	c.literals[lengthCodes[uint8(min(length, maxMatch)-minMatch)].symbol] += times
}

// add counts the matches, and the literals around them, between two positions.
func (c *histogram) add(text buffer, matches []match, at, end int) {
	for _, m := range matches {
		for ; at < m.start; at++ {
			c.literals[text.load8(at)]++
		}
		parts := uint32(m.stop-at+maxMatch-1) / maxMatch
		c.addLength(m.stop-at, parts)
		c.distances[distanceSymbol(m.distance)] += parts
		at = m.stop
	}
	for ; at < end; at++ {
		c.literals[text.load8(at)]++
	}
}

// expectFartherMatches adds the distances that the start of a page, so far
// only done bytes long, cannot have shown and the rest of it will.
func (c *histogram) expectFartherMatches(done, size int) {
	var total uint32
	for _, n := range c.distances {
		total += n
	}
	first, last := distanceSymbol(min(done/2+1, window)), distanceSymbol(min(size, window))
	for symbol := first; symbol <= last && done < window; symbol++ {
		c.distances[symbol] += total/12 + 1
	}
}

// A code is the Huffman codes of a block. Every symbol has one, so it can write any text.
type code struct {
	literals  [literalSymbols]word
	lengths   [256]word // with their extra bits
	distances [distanceSymbols]word
	header    []word

	// By class: a distance's code with zeros for its extra bits, and the factor that moves those there.
	spaced, factors [32]word
}

// fit makes c suit the histogram.
func (c *code) fit(counts *histogram) {
	fitAlphabet(c.literals[:], counts.literals[:])
	fitAlphabet(c.distances[:], counts.distances[:])
	for i, length := range &lengthCodes {
		c.lengths[i] = c.literals[length.symbol].then(length.extra)
	}
	for class := range c.spaced {
		symbol := class % distanceSymbols
		extra := uint(max(symbol/2-1, 0))
		c.spaced[class], c.factors[class] = c.distances[symbol].then(newWord(0, extra)), 1<<(64-extra)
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

// length returns the bits of a match's length.
func (c *code) length(length int) word { return c.lengths[uint8(length-minMatch)] }

// distance returns the bits of a match's distance.
func (c *code) distance(distance int) word {
	class := distanceClass(distance)
	return c.spaced[class] | word(distance-1)*c.factors[class]
}
