package admin_test

import (
	"fmt"

	"github.com/weir/weir/internal/admin"
)

func ExampleSignInLink() {
	fmt.Println(admin.SignInLink("http://127.0.0.1:3001", "s3cret"))
	fmt.Println(admin.SignInLink("http://[::]:3001", "a+b"))
	// Output:
	// http://127.0.0.1:3001/#token=s3cret
	// http://localhost:3001/#token=a%2Bb
}
