package store_test

import (
	"bytes"
	"maps"
	"math"
	"reflect"
	"testing"
	"time"

	"github.com/weir/weir/app/store"
	"github.com/weir/weir/internal/provenance"
	"github.com/weir/weir/internal/testenv/storetest"
)

func TestProvenanceIsOnlyAddedToAndIsBackedUp(t *testing.T) {
	storetest.Engines(t, func(t *testing.T, config store.Config) {
		ctx, s := t.Context(), storetest.Open(t, config)
		p, texts := s.Provenance(), map[uint64]string{1: "one", math.MaxUint64: "the largest"}
		first := provenance.Batch{ID: "a", Locale: "de", Time: time.UnixMicro(1).UTC(), Links: []provenance.Link{{Translation: math.MaxUint64, Source: 1}}}
		add := func(batch provenance.Batch, texts map[uint64]string) {
			if err := p.Add(ctx, batch, texts); err != nil {
				t.Fatal(err)
			}
		}
		add(first, texts)
		add(provenance.Batch{ID: "a", Locale: "de"}, map[uint64]string{1: "from a second server"})
		var backup bytes.Buffer
		must(s.Backup(ctx, &backup))
		must(s.Restore(ctx, &backup, store.RestoreOptions{})) // what a server records by merely running is no reason to refuse

		if got := must(p.Batches(ctx, "de")); !reflect.DeepEqual(got, []provenance.Batch{first}) || must(p.Counts(ctx))["de"] != 1 {
			t.Errorf("batches: %+v", got)
		}
		if got := must(p.Sources(ctx, []uint64{1, 2, math.MaxUint64})); !maps.Equal(got, texts) {
			t.Errorf("texts: %v", got)
		}
		if !must(p.Has(ctx, "a")) || must(p.Has(ctx, "b")) {
			t.Error("Has is wrong")
		}
	})
}

func TestTheLatestImportPreviewIsRemembered(t *testing.T) {
	storetest.Engines(t, func(t *testing.T, config store.Config) {
		s := storetest.Open(t, config)
		for _, want := range []string{"first", "second", ""} {
			if err := s.SetImportPreview(t.Context(), "file", want); err != nil || must(s.ImportPreview(t.Context(), "file")) != want {
				t.Errorf("%q was not kept: %v", want, err)
			}
		}
	})
}
