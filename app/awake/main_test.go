package awake

import (
	"testing"

	"reins/internal/leaks"
)

func TestMain(m *testing.M) { leaks.Main(m) }
