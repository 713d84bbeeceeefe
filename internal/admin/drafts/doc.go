// Package drafts keeps translations that wait for review.
//
// Drafts have a table of their own and never enter the event log, so no server's translations hold
// them and no visitor can see one. Approving a draft saves it as an ordinary edit, and then deletes it.
//
// A message has at most one draft. Each change gives the draft a higher version, and every decision
// names the version that it is about, so none applies to text that its maker has not seen.
package drafts
