package session

import (
	"crypto/cipher"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/gofiber/fiber/v2/utils"
)

// CookieName is the name of the session's cookie. It differs from the admin listener's, since cookies ignore ports.
const CookieName = "weir_visitor"

// A cookie is base64 of the key's generation (1 byte) and, sealed with a random nonce, the session's ID (8),
// when the cookie was issued (4) and when it expires (4) in seconds since 1970, and the pairs.
const (
	headSize = 16
	// maxPairs keeps the whole Set-Cookie line within the 4,096 bytes that every browser takes.
	maxPairs = 2900
	maxValue = 4096
)

var encoding = base64.RawURLEncoding.Strict()

type key struct {
	generation byte
	aead       cipher.AEAD
}

// Open returns the state in a Cookie header. It is the zero State unless a cookie there is genuine,
// has not expired and has not been ended.
func (k *Keeper) Open(header string) State {
	// A browser sends several cookies of one name if sites under one host each have set one.
	const maxTries = 4
	tries := 0
	for cookie := range strings.SplitSeq(header, ";") {
		if value, ok := strings.CutPrefix(strings.TrimLeft(cookie, " "), CookieName+"="); ok && len(value) <= maxValue {
			if state := k.open(value); state.id != 0 {
				return state
			}
			if tries++; tries == maxTries {
				break
			}
		}
	}
	return State{}
}

func (k *Keeper) open(value string) State {
	sealed, err := encoding.AppendDecode(nil, utils.UnsafeBytes(value))
	if err != nil || len(sealed) == 0 {
		return State{}
	}
	keys := k.keys.Load()
	at := slices.IndexFunc(keys.opening, func(key key) bool { return key.generation == sealed[0] })
	if at < 0 {
		return State{}
	}
	plain, err := keys.opening[at].aead.Open(sealed[1:1], nil, sealed[1:], nil)
	if err != nil || len(plain) < headSize {
		return State{}
	}
	id, issued, expires := binary.BigEndian.Uint64(plain), binary.BigEndian.Uint32(plain[8:]), binary.BigEndian.Uint32(plain[12:])
	now := k.now()
	age := now.Sub(time.Unix(int64(issued), 0))
	// The age counts too, so that a shorter lifetime also holds for the cookies that are out already.
	if now.Unix() >= int64(expires) || age >= k.lifetime || k.ended.has(id) {
		return State{}
	}
	// Renewing a cookie on every response would let a slow one undo what a later one stored.
	const renewalsPerLifetime = 10
	return State{id: id, pairs: utils.UnsafeString(plain[headSize:]), Due: age > k.lifetime/renewalsPerLifetime || at > keys.sealing}
}

// Seal returns the value of a cookie that holds the state for another lifetime.
func (k *Keeper) Seal(s State) (string, error) {
	if len(s.pairs) > maxPairs {
		return "", fmt.Errorf("the session holds %d bytes, and its cookie has room for %d; the largest value is %.60q: "+
			"keep large data in a database, and its ID in the session", len(s.pairs), maxPairs, s.largest())
	}
	if s.id == 0 {
		s.id = rand.Uint64() | 1 // no secret: it never leaves the sealed cookie
	}
	now := k.now()
	plain := binary.BigEndian.AppendUint64(make([]byte, 0, headSize+len(s.pairs)), s.id)
	plain = binary.BigEndian.AppendUint32(plain, uint32(now.Unix()))
	plain = binary.BigEndian.AppendUint32(plain, uint32(now.Add(k.lifetime).Unix()))
	keys := k.keys.Load()
	key := keys.opening[keys.sealing]
	return encoding.EncodeToString(key.aead.Seal([]byte{key.generation}, nil, append(plain, s.pairs...), nil)), nil
}
