package splice

import (
	"math/bits"
	"slices"
)

const maxCodeSize = 15

// huffman fills codes with a canonical Huffman code of at most limit bits.
// A symbol that weighs nothing gets no code; at least two must weigh something.
func huffman(codes []word, weights []uint32, limit uint8) {
	var store [literalSymbols]uint64
	leaves := store[:0] // weight above symbol, so that sorting is by weight
	for symbol, weight := range weights {
		if weight == 1 { // most do, and need no sorting
			leaves = append(leaves, 1<<16|uint64(symbol))
		}
	}
	light := len(leaves)
	for symbol, weight := range weights {
		if weight > 1 {
			leaves = append(leaves, uint64(weight)<<16|uint64(symbol))
		}
	}
	slices.Sort(leaves[light:])

	var sizes [literalSymbols]uint8
	for floor := uint64(1); treeDepths(&sizes, leaves, floor) > limit; {
		floor *= 4 // raising the rarest symbols flattens the tree
	}
	assignCodes(codes, sizes[:len(codes)])
}

// treeDepths sets each symbol's depth in the Huffman tree of the sorted leaves,
// none weighing less than floor, and returns the greatest.
func treeDepths(depths *[literalSymbols]uint8, leaves []uint64, floor uint64) (deepest uint8) {
	var (
		weight [2 * literalSymbols]uint64
		parent [2 * literalSymbols]uint16
		depth  [2 * literalSymbols]uint8
	)
	n := len(leaves)
	for i, leaf := range leaves {
		weight[i] = max(leaf>>16, floor)
	}
	// Inner nodes are made in order of weight, so the lightest node is at the head of one of two queues.
	leaf, inner, root := 0, n, 2*n-2
	for node := n; node <= root; node++ {
		for range 2 {
			child := inner
			if leaf < n && (inner == node || weight[leaf] <= weight[inner]) {
				child = leaf
				leaf++
			} else {
				inner++
			}
			weight[node] += weight[child]
			parent[child] = uint16(node)
		}
	}
	for node := root - 1; node >= 0; node-- {
		depth[node] = depth[parent[node]] + 1
	}
	for i, leaf := range leaves {
		depths[uint16(leaf)] = depth[i]
		deepest = max(deepest, depth[i])
	}
	return deepest
}

// assignCodes numbers the symbols as RFC 1951 section 3.2.2 says, with bits in the order of writing.
func assignCodes(codes []word, sizes []uint8) {
	var count, next [maxCodeSize + 1]uint16
	for _, size := range sizes {
		count[size]++
	}
	for size := 2; size <= maxCodeSize; size++ {
		next[size] = (next[size-1] + count[size-1]) << 1
	}
	for symbol, size := range sizes {
		codes[symbol] = newWord(uint64(bits.Reverse16(next[size])>>(16-size)), uint(size))
		next[size]++
	}
}
