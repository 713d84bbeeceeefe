// Package splice gzips pages that are mostly made of text known in advance.
//
// A [Dictionary] holds a view's static runs. On first use it searches them for
// matches, fits one Huffman code to them and encodes each run as a string of
// bits. A [Page] records where it wrote which run, so compressing it takes:
//
//   - for a run's first appearance, a copy of its bits, with the distance of
//     each match into another run filled in;
//   - for a later appearance, as in a loop, one match against the one before;
//   - for the dynamic text between runs, a quick search, which looks up many
//     positions at once and then takes the matches among them greedily.
//
// The first use goes through tokenize.go and dictionary.go. Each page then goes
// through encoder.go, which has search.go find the matches in a batch of dynamic
// text, and write.go write them with the codes of code.go and the bit stream of bits.go.
//
// Where dynamic text fits the prepared code badly, the page goes on in a new
// block with a code fitted to that text. Nothing learnt from one page carries
// over to another, so a response reveals nothing of an earlier one.
//
// The format is that of RFC 1951 and RFC 1952.
package splice
