// Package machine has a language model propose translations, over the chat-completions protocol.
//
// A request holds one message: instructions with its key and note, and then its source text. The
// answer is checked like any edit. [Translator.Suggest] only returns it, and a run stores it as a
// draft, so nothing here can publish.
//
// A run drafts all that a locale is missing. It is a chain of short jobs, each of which hands the
// rest of the list to the next, so it survives restarts and never holds up a shutdown for long. When
// the endpoint asks for a pause, the next job is delayed by it. The run's progress is a row in the
// database, which every server can read and whose end stops the chain.
package machine
