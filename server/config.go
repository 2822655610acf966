package server

import (
	"context"

	"reins/internal/api"
	"reins/internal/settings"
)

type settingInput struct {
	Key string `path:"key"`
}

type settingChangeInput struct {
	Key  string `path:"key"`
	Body api.SettingValue
}

func (s *Server) configRoutes() {
	answer(s, "GET /api/config", "List the settings", func(context.Context, *none) ([]settings.Setting, error) {
		return s.Settings.List(), nil
	})
	answer(s, "GET /api/config/{key}", "Read a setting", func(_ context.Context, in *settingInput) (settings.Setting, error) {
		return s.Settings.Find(in.Key)
	})
	act(s, "PUT /api/config/{key}", "Change a setting", func(_ context.Context, in *settingChangeInput) error {
		defer s.Topics.Touch("config")
		return s.Settings.Set(in.Key, in.Body.Value)
	})
}
