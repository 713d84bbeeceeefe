package render

import (
	"crypto/sha256"
	"crypto/subtle"
	"encoding/binary"
	"encoding/hex"
	"hash/maphash"
	"sync"
	"time"

	"github.com/gofiber/fiber/v2"

	"github.com/weir/weir/internal/admission"
)

// A pass is a cookie that the busy page's script sets, so the server keeps nothing for a visitor
// until it is used. Its value is the hex of
//
//	puzzle     the minute it was made in (4 bytes), the effort (1) and their signature (11)
//	nonce      8 random bytes of the visitor's, which make one puzzle serve everyone
//	solutions  16 rising counters of 4 bytes
//
// For each counter, SHA-256(puzzle, nonce, counter) starts with effort − 4 zero bits. Sixteen small
// searches take much the same time for everyone, where a single large one would be a lottery.
// Nothing in a pass depends on the visitor's address or on the server that is asked.
const (
	passCookie = "weir_pass"

	puzzleSize    = 16
	nonceSize     = 8
	solutionsLog2 = 4
	passSize      = puzzleSize + nonceSize + 4<<solutionsLog2

	// clockSkew is how many minutes another server's clock may be ahead.
	clockSkew = 2
)

type puzzle [puzzleSize]byte

// passes makes puzzles and checks passes, for all the lanes of a server.
type passes struct {
	key   [sha256.Size]byte
	seed  maphash.Seed
	epoch time.Time

	mu     sync.Mutex
	ledger admission.Ledger
}

func newPasses(key []byte) *passes {
	return &passes{key: sha256.Sum256(key), seed: maphash.MakeSeed(), epoch: time.Now()}
}

func minuteOf(t time.Time) uint32 { return uint32(t.Unix() / 60) }

// puzzle signs with a plain keyed hash, which is sound for input of one fixed length.
func (p *passes) puzzle(minute uint32, effort admission.Effort) (z puzzle) {
	binary.BigEndian.PutUint32(z[:], minute)
	z[4] = byte(effort)
	var signed [sha256.Size + 5]byte
	copy(signed[copy(signed[:], p.key[:]):], z[:5])
	sum := sha256.Sum256(signed[:])
	copy(z[5:], sum[:])
	return z
}

// spend reports whether the request has a pass that is good for one more page at that price.
func (p *passes) spend(c *fiber.Ctx, price admission.Effort) bool {
	text := c.Request().Header.Cookie(passCookie)
	if len(text) != 2*passSize || isPrefetch(c) {
		return false
	}
	var pass [passSize]byte
	now := time.Now()
	if _, err := hex.Decode(pass[:], text); err != nil || !p.valid(&pass, minuteOf(now)) {
		return false
	}
	// The solutions are no part of a pass's identity: one more of them would give sixteen more passes.
	id := maphash.Comparable(p.seed, [puzzleSize + nonceSize]byte(pass[:]))
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.ledger.Spend(now.Sub(p.epoch), id, admission.Effort(pass[4]), price)
}

// valid takes one hash for a made-up pass, and two for a true puzzle that nobody has worked on.
func (p *passes) valid(pass *[passSize]byte, now uint32) bool {
	minute, effort := binary.BigEndian.Uint32(pass[:]), admission.Effort(pass[4])
	if minute > now+clockSkew || minute+uint32(admission.PassLifetime/time.Minute) < now ||
		effort < admission.MinEffort || effort > admission.MaxEffort {
		return false
	}
	if want := p.puzzle(minute, effort); subtle.ConstantTimeCompare(want[:], pass[:puzzleSize]) == 0 {
		return false
	}
	const fixed = puzzleSize + nonceSize
	message, last := [fixed + 4]byte(pass[:]), uint32(0)
	for rest := pass[fixed:]; len(rest) > 0; rest = rest[4:] {
		copy(message[fixed:], rest)
		counter, sum := binary.BigEndian.Uint32(rest), sha256.Sum256(message[:])
		if counter <= last || binary.BigEndian.Uint32(sum[:])>>(32-effort+solutionsLog2) != 0 {
			return false
		}
		last = counter
	}
	return true
}
