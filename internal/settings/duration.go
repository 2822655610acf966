package settings

import (
	"errors"
	"time"
)

// DefineDuration defines a setting whose value is a length of time.
func (s *Settings) DefineDuration(key, byDefault, help string) {
	s.Define(Definition{Key: key, Default: byDefault, Help: help, Check: func(value string) error {
		if duration, err := time.ParseDuration(value); err != nil || duration <= 0 {
			return errors.New("give a length of time, such as 90s or 15m")
		}
		return nil
	}})
}

// Duration returns the value of a setting made with DefineDuration.
func (s *Settings) Duration(key string) time.Duration {
	duration, _ := time.ParseDuration(s.Get(key)) // checked when it was set
	return duration
}
