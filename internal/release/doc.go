// Package release reads a site folder into one immutable value.
//
// [Load] is the only way in. Starting, every kind of reload, "weir dev" and "weir check" all call it,
// so they cannot disagree about a folder. It changes nothing: a server publishes the result with
// one pointer swap, or keeps the release that it has. A request takes that pointer once, and so
// sees the catalogs, views, data, static files and routes of one release.
//
// A reload hands Load the previous release, for two reasons. What has not changed is shared with
// it: parsed catalogs and data, compiled views and compressed files. And what looks like an accident
// is refused: a part of the folder or an asset that has gone, or a message that no longer parses.
//
// Live edits are no part of a release. The catalog lays them over [Release.Messages].
package release
