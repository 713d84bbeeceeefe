package format

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/fnv"
	"slices"
	"strconv"
	"strings"
)

// A Baseline holds hashes of a unit's translation and source when it was exported, so that an import can tell
// who changed what. The zero value means that the file has no record of the unit.
type Baseline struct{ Text, Source uint64 }

// baselineLayout starts with a letter, so that no spreadsheet takes it for a number.
const baselineLayout = "w%016x%016x"

func (b Baseline) String() string {
	if b == (Baseline{}) {
		return ""
	}
	return fmt.Sprintf(baselineLayout, b.Text, b.Source)
}

func parseBaseline(text string) (b Baseline) {
	if text = strings.ToLower(strings.TrimSpace(text)); len(text) != 33 || text[0] != 'w' {
		return Baseline{}
	}
	var errText, errSource error
	b.Text, errText = strconv.ParseUint(text[1:17], 16, 64)
	b.Source, errSource = strconv.ParseUint(text[17:], 16, 64)
	if errText != nil || errSource != nil {
		return Baseline{}
	}
	return b
}

// exportKey is the member of exported JSON that holds the revision and every unit's baseline.
// JSON has no place for them beside each message, short of changing the catalog's shape.
const exportKey = "@@export"

const packedSize = 24 // the hash of a unit's name, and its baseline

func hashName(context, key string) uint64 {
	h := fnv.New64a()
	_, _ = h.Write([]byte(context + contextSeparator + key)) // a hash takes any bytes
	return h.Sum64()
}

// packBaselines returns the value of exportKey, or "" if no unit has a baseline.
func packBaselines(doc Document) string {
	var data []byte
	for _, u := range doc.Units {
		if u.Baseline != (Baseline{}) {
			for _, hash := range []uint64{hashName(u.Context, u.Key), u.Baseline.Text, u.Baseline.Source} {
				data = binary.BigEndian.AppendUint64(data, hash)
			}
		}
	}
	if data == nil {
		return ""
	}
	return fmt.Sprintf("%s:%d:%s", doc.Locale, doc.Revision, base64.RawURLEncoding.EncodeToString(data))
}

// unpackBaselines reads the value of exportKey into the part.
func (p *part) unpackBaselines(packed string) error {
	locale, rest, _ := strings.Cut(packed, ":")
	revision, encoded, _ := strings.Cut(rest, ":")
	data, err := base64.RawURLEncoding.DecodeString(encoded)
	if p.locale = canonical(locale); err != nil || len(data)%packedSize != 0 || !p.setRevision(revision) {
		return errors.New(`the member "` + exportKey + `" was changed: take it from the exported file again, or remove it`)
	}
	p.baselines = map[uint64]Baseline{}
	for unit := range slices.Chunk(data, packedSize) {
		p.baselines[binary.BigEndian.Uint64(unit)] = Baseline{binary.BigEndian.Uint64(unit[8:]), binary.BigEndian.Uint64(unit[16:])}
	}
	return nil
}

// takeExportMember removes exportKey from the top of a JSON file, and returns its value.
func takeExportMember(root *node) string {
	packed := root.child(exportKey).text
	if packed != "" {
		root.children = slices.DeleteFunc(root.children, func(n node) bool { return n.key == exportKey })
	}
	return packed
}

// setRevision marks the part as exported if text is a revision. Of several, the oldest counts.
func (p *part) setRevision(text string) bool {
	revision, err := strconv.ParseInt(strings.TrimSpace(text), 10, 64)
	if err == nil && (!p.exported || revision < p.revision) {
		p.exported, p.revision = true, revision
	}
	return err == nil
}

func (p *part) setBaseline(context, key, text string) {
	if b := parseBaseline(text); b != (Baseline{}) {
		put(&p.baselines, hashName(context, key), b)
	}
}
