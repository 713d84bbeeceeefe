package admission_test

import (
	"fmt"
	"time"

	"github.com/weir/weir/internal/admission"
	"github.com/weir/weir/internal/admission/sim"
)

// A tenfold flood on pages that share four connections.
func Example() {
	world, database := sim.New(admission.Config{}, 1), &sim.Pool{Size: 4}
	world.Offer(500, time.Minute, admission.Normal, func() sim.Page {
		return sim.Page{Wait: 80 * time.Millisecond, Pool: database}
	})
	world.Run(10 * time.Second)
	fmt.Println("slots handed out:", world.Policy.Limit(world.Now()))
	// Output: slots handed out: 8
}
