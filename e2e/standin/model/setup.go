package model

// Setup points the five agents at a Server and keeps them off the network.
type Setup struct {
	Env map[string]string
	// Keys are dummy credentials. Without them most agents count as logged out.
	Keys map[string]string
	// Files go in the home folder.
	Files map[string]string
}

// SetupFor returns the Setup for a Server at url.
func SetupFor(url string) Setup {
	return Setup{
		Env: map[string]string{
			"NO_BROWSER": "1",

			"COPILOT_OFFLINE":           "true",
			"COPILOT_AUTO_UPDATE":       "false",
			"COPILOT_PROVIDER_BASE_URL": url + "/copilot/v1",
			"COPILOT_MODEL":             "claude-sonnet-4.5",

			"ANTHROPIC_BASE_URL":                       url + "/claude",
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
			"CLAUDE_CODE_MAX_RETRIES":                  "1",
			"DISABLE_TELEMETRY":                        "1",
			"DISABLE_ERROR_REPORTING":                  "1",
			"DISABLE_AUTOUPDATER":                      "1",

			"OPENCODE_DISABLE_MODELS_FETCH":    "1",
			"OPENCODE_DISABLE_AUTOUPDATE":      "1",
			"OPENCODE_DISABLE_DEFAULT_PLUGINS": "1",
			"OPENCODE_DISABLE_LSP_DOWNLOAD":    "1",
			"OPENCODE_CONFIG_CONTENT":          encode(openCodeConfig(url)),
			"npm_config_offline":               "true",

			"GOOGLE_GEMINI_BASE_URL":     url + "/gemini",
			"GEMINI_CLI_TRUST_WORKSPACE": "true",
		},
		Keys: map[string]string{
			"COPILOT_PROVIDER_API_KEY": "dummy", "ANTHROPIC_API_KEY": "dummy", "SCRIPTED_KEY": "dummy", "GEMINI_API_KEY": "dummy",
		},
		Files: map[string]string{
			".codex/config.toml":    codexConfig + `base_url = "` + url + `/codex/v1"` + "\n",
			".gemini/settings.json": geminiSettings,
		},
	}
}

func openCodeConfig(url string) object {
	first := object{
		"reasoning":  true,
		"modalities": object{"input": []string{"text", "image"}, "output": []string{"text"}},
		"limit":      object{"context": 200000, "output": 8000},
		"variants":   object{"low": object{"reasoningEffort": "low"}, "high": object{"reasoningEffort": "high"}},
	}
	return object{
		"share": "disabled", "enabled_providers": []string{"scripted"}, "model": "scripted/m1",
		"provider": object{"scripted": object{
			"npm":     "@ai-sdk/openai-compatible",
			"options": object{"baseURL": url + "/opencode/v1", "apiKey": "dummy"},
			"models":  object{"m1": first, "m2": object{}},
		}},
	}
}

// Newer Codex models are offered other tools, so the model is pinned.
const codexConfig = `model = "gpt-5.5"
model_provider = "scripted"
check_for_update_on_startup = false
web_search = "disabled"
tools.update_plan.enabled = true
analytics.enabled = false
feedback.enabled = false

[features]
plugins = false
remote_plugin = false
apps = false
api_key_model_discovery = false
daemon_auto_start = false
daemon_updates = false

[model_providers.scripted]
name = "Scripted"
wire_api = "responses"
env_key = "SCRIPTED_KEY"
`

const geminiSettings = `{
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
  "privacy": {"usageStatisticsEnabled": false},
  "telemetry": {"enabled": false},
  "tools": {"useRipgrep": false},
  "model": {"name": "gemini-2.5-pro"},
  "security": {"auth": {"selectedType": "gemini-api-key"}}
}
`
