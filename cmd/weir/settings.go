package main

import (
	"cmp"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/alecthomas/kong"

	"github.com/weir/weir/app"
)

const settingsGroup = "settings"

// settings gives a command flags made from [app.Settings], and turns them into a Config.
type settings struct {
	kong.Plugins
	flags map[string]reflect.Value // by setting: a *string or *bool that is nil unless the flag was given
}

func (s *settings) offerAll() {
	for _, setting := range app.Settings() {
		s.offer(setting.Name)
	}
}

// offer adds the flags of the named settings. Secrets get none, since every user can read a command line.
func (s *settings) offer(names ...string) {
	if s.flags == nil {
		s.flags = map[string]reflect.Value{}
	}
	for _, setting := range app.Settings() {
		if !setting.Secret && slices.Contains(names, setting.Name) {
			holder := reflect.New(reflect.StructOf([]reflect.StructField{flagField(setting)}))
			s.Plugins = append(s.Plugins, holder.Interface())
			s.flags[setting.Name] = holder.Elem().Field(0)
		}
	}
}

func flagField(setting app.Setting) reflect.StructField {
	tag := fmt.Sprintf("name:%q help:%q group:%q", setting.Name, setting.Help, settingsGroup)
	if setting.Switch {
		return reflect.StructField{Name: "Value", Type: reflect.TypeFor[*bool](), Tag: reflect.StructTag(tag)}
	}
	tag += fmt.Sprintf(" placeholder:%q", cmp.Or(setting.Default, "VALUE"))
	return reflect.StructField{Name: "Value", Type: reflect.TypeFor[*string](), Tag: reflect.StructTag(tag)}
}

// config returns a Config that holds the flags, and leaves the rest to the variables and weir.yaml.
func (s *settings) config(files fs.FS, log *slog.Logger) (app.Config, error) {
	config := app.Config{Files: files, Logger: log}
	for name, flag := range s.flags {
		if flag.IsNil() {
			continue
		}
		if err := config.Set(name, fmt.Sprint(flag.Elem())); err != nil {
			return config, fmt.Errorf("--%s: %w", name, err)
		}
	}
	return config, nil
}

// names reports whether a flag or a variable gives a setting, in which case a path is relative to the current folder.
func (s *settings) names(setting string) bool {
	flag, offered := s.flags[setting]
	return offered && !flag.IsNil() || os.Getenv(app.Setting{Name: setting}.Variable()) != ""
}

// resolve returns a site's whole Config. A path that weir.yaml or a default gives is
// found from the site's folder, so that commands agree on it wherever they are run.
func (s *settings) resolve(site folder, log *slog.Logger) (app.Config, error) {
	config, err := s.resolveAsWritten(site, log)
	if err != nil {
		return config, err
	}
	for setting, path := range map[string]*string{"tls-cert": &config.TLSCert, "tls-key": &config.TLSKey} {
		if *path != "" && !s.names(setting) && !filepath.IsAbs(*path) {
			*path = filepath.Join(site.dir, *path)
		}
	}
	return s.placeDataDir(site, config)
}

func (s *settings) resolveAsWritten(site folder, log *slog.Logger) (app.Config, error) {
	config, err := s.config(site.files, log)
	if err != nil {
		return config, err
	}
	return config.Resolve()
}

func (s *settings) placesDataDir(config app.Config) bool {
	return !s.names("data-dir") && !filepath.IsAbs(config.DataDir)
}

func (s *settings) placeDataDir(site folder, config app.Config) (_ app.Config, err error) {
	if s.placesDataDir(config) {
		err = config.Set("data-dir", site.dataFolder(config.DataDir))
	}
	return config, err
}
