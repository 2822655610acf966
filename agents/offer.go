package agents

import (
	"cmp"
	"slices"
	"strings"

	"reins/internal/fault"
)

// FindModel looks a model up by its id, its name, or the last part of its id.
func (o Offer) FindModel(wanted string) (Model, error) {
	for _, matches := range []func(Model) bool{
		func(m Model) bool { return m.ID == wanted },
		func(m Model) bool { return strings.EqualFold(m.Name, wanted) },
		func(m Model) bool { return strings.HasSuffix(m.ID, ":"+wanted) || strings.HasSuffix(m.ID, "/"+wanted) },
	} {
		found := slices.DeleteFunc(slices.Clone(o.Models), func(m Model) bool { return !matches(m) })
		if len(found) == 1 {
			return found[0], nil
		} else if len(found) > 1 {
			return Model{}, fault.Invalid("model %s could be any of: %s", wanted, modelIDs(found))
		}
	}
	if len(o.Models) == 0 {
		return Model{}, fault.Invalid("model %s cannot be chosen: the agent lists no models", wanted)
	}
	return Model{}, fault.Invalid("model %s is not offered; choose one of: %s", wanted, modelIDs(o.Models))
}

// Check holds a model and an effort against the menus, and returns the model's id if the settings name either.
// Only the efforts of the model in use are known, so another model's pass.
func (o Offer) Check(settings Settings) (modelID string, err error) {
	if settings.Model == "" && settings.Effort == "" {
		return "", nil
	}
	name := cmp.Or(settings.Model, o.Model)
	if name == "" {
		return "", fault.Invalid("effort %s cannot be chosen: the agent lists no efforts", settings.Effort)
	}
	model, err := o.FindModel(name)
	if err == nil && settings.Effort != "" && model.ID == o.Model && !slices.Contains(model.Efforts, settings.Effort) {
		err = fault.Invalid("model %s does not support effort %s; supported: %s", name, settings.Effort, cmp.Or(strings.Join(model.Efforts, ", "), "none"))
	}
	return model.ID, err
}

func modelIDs(models []Model) string {
	ids := make([]string, len(models))
	for i, model := range models {
		ids[i] = model.ID
	}
	return strings.Join(ids, ", ")
}
