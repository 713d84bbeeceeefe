module github.com/weir/weir/benchmarks

go 1.26.0

require github.com/weir/weir v0.0.0

require (
	github.com/a-h/templ v0.3.1118 // indirect
	github.com/failsafe-go/failsafe-go v0.9.8 // indirect
	github.com/go-chi/chi/v5 v5.5.0 // indirect
	github.com/nicksnyder/go-i18n/v2 v2.7.0 // indirect
	github.com/valyala/bytebufferpool v1.0.0 // indirect
	github.com/valyala/quicktemplate v1.8.0 // indirect
)

replace github.com/weir/weir => ../
