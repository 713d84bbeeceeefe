// Package pagecache keeps pages, and the data that they are made from, in a bounded amount of memory.
//
// An entry can stop being served in three ways. It expires; the caller finds it outdated, as after
// an edit or a reload; or it is purged. An expired or outdated entry stands in for up to a day when
// a new one cannot be had. A purged one is never served again.
//
// Concurrent misses share one build. The cache trusts its key: whoever builds an entry must see
// nothing of the request that the key leaves out.
package pagecache
