package message_test

import (
	"fmt"
	"log"

	"github.com/weir/weir/i18n/message"
)

func Example() {
	m, err := message.Parse(message.ICU, "{name} ma {n, plural, one {# plik} few {# pliki} other {# plików}}", "pl")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(m.Format("name", "Ada", "n", 22))
	// Output: Ada ma 22 pliki <nil>
}

func ExampleMessage_ICU() {
	m, err := message.Parse(message.Gettext, "%(name)s ran %(km).1f km", "en")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(m.ICU())
	// Output: {name} ran {km, printf, %.1f} km
}

func ExampleValidateEdit() {
	source, _ := message.Parse(message.ICU, "Delete the {thing}?", "en")
	french, _ := message.Parse(message.ICU, "Supprimer l'{thing} ?", "fr")
	for _, p := range message.ValidateEdit(french, source, nil) {
		fmt.Println(p.Severity, p.Text)
	}
	// Output: warning an apostrophe turns {thing} into plain text: write '' or ’ instead
}
