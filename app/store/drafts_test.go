package store_test

import (
	"fmt"
	"testing"

	"github.com/weir/weir/app/store"
	"github.com/weir/weir/internal/admin/drafts"
	"github.com/weir/weir/internal/database"
	"github.com/weir/weir/internal/testenv/storetest"
)

func TestManyDraftsAreDecidedAtOnce(t *testing.T) {
	storetest.Engines(t, func(t *testing.T, config store.Config) {
		ctx, s := t.Context(), drafts.New(database.Of(storetest.Open(t, config)))
		written, names := []drafts.Draft{{Locale: "pl", Key: "7", Text: "inny"}}, []drafts.Name{{Locale: "de", Key: "none"}}
		for i := range 250 {
			written = append(written, drafts.Draft{Locale: "de", Key: fmt.Sprint(i), Text: "Text"})
			names = append(names, drafts.Name{Locale: "de", Key: fmt.Sprint(i)})
		}
		must(0, s.PutAll(ctx, written))
		found := must(s.Find(ctx, names))
		var read []drafts.Draft
		for _, name := range names[1:] {
			read = append(read, found[name])
		}
		for _, key := range []string{"7", "200"} { // rewritten after the reviewer read them
			must(0, s.Put(ctx, drafts.Draft{Locale: "de", Key: key, Text: "Neu"}, nil))
		}
		must(0, s.Delete(ctx, read[:120]...))
		must(0, s.Return(ctx, read[120:], "ada", "Too long"))
		for filter, want := range map[drafts.Filter]int{
			{}: 132, {Key: "7"}: 2, {Locale: "de", Waiting: true}: 2, {Locale: "de", Returned: true}: 129, {Locale: "de", Key: "8"}: 0,
		} {
			if got := len(must(s.Outlines(ctx, filter, true))); got != want {
				t.Errorf("%+v selects %d drafts, want %d", filter, got, want)
			}
		}
		if last := must(s.Get(ctx, "de", "", "249")); last.ReturnedBy != "ada" || last.Comment != "Too long" {
			t.Errorf("the last draft is %+v", last)
		}
	})
}
