{{$title := .Folder}}{{$author := .Folder}}{{$home := url "/"}}
{{- with .Index}}{{$title = .Title}}{{$author = or .Author .Title}}{{$home = .URL}}{{end -}}
<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="{{locale}}">
<id>{{canonical}}</id>
<title>{{$title}}</title>
{{- with .Index}}{{with .Description}}
<subtitle>{{.}}</subtitle>
{{- end}}{{end}}
<author><name>{{$author}}</name></author>
<updated>{{.Updated.Format "2006-01-02T15:04:05Z07:00"}}</updated>
<link rel="self" href="{{canonical}}"/>
<link rel="alternate" type="text/html" href="{{absolute $home}}"/>
{{- range .Pages}}
<entry>
<id>{{absolute .URL}}</id>
<title>{{.Title}}</title>
{{- with .Author}}
<author><name>{{.}}</name></author>
{{- end}}
<published>{{.Date.Format "2006-01-02T15:04:05Z07:00"}}</published>
<updated>{{.Updated.Format "2006-01-02T15:04:05Z07:00"}}</updated>
<link rel="alternate" type="text/html" href="{{absolute .URL}}"/>
<summary>{{.Description}}</summary>
<content type="html" xml:base="{{absolute .URL}}">{{.Body}}</content>
</entry>
{{- end}}
</feed>
