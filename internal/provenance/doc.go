// Package provenance remembers which source text each translation was made for.
//
// A [Link] says that one text of a message suits one source text. Both are named by their hashes, and
// links are only ever added: when a release first shows a translation, and when someone confirms one.
// A translation is outdated while it has links, but none to the present source. So servers that run
// different releases cannot undo what the other recorded, and a rollback finds its own links again.
//
// A site can have half a million translations. Links are therefore stored in batches, one row for each
// locale that a release changed, and a server holds them in memory only while someone uses the editor.
package provenance
