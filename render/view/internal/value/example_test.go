package value_test

import (
	"fmt"
	"reflect"

	"github.com/weir/weir/render/view/internal/value"
)

func Example() {
	name := value.NewMember("Name") // the .Name of a view, whatever its dot
	fmt.Println(name.Get(reflect.ValueOf(&struct{ Name string }{"Sencha"})))
	fmt.Println(name.Get(reflect.ValueOf(map[string]string{"Name": "Assam"})))
	// Output:
	// Sencha <nil>
	// Assam <nil>
}
