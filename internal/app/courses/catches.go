package courses

import "context"

// Catches counts the planted bugs that a project's tests have caught and missed, over all runs.
type Catches struct{ Caught, Missed int }

func catchesKey(project string) string { return "planted/" + project }

// PlantedCatches returns a project's Catches, which show how many wrong answers its tests might accept.
func (svc *CourseService) PlantedCatches(ctx context.Context, project string) (c Catches, err error) {
	err = svc.Store.SettingJSON(ctx, catchesKey(project), &c)
	return c, err
}

func (m *generator) addCatches(ctx context.Context) error {
	c, err := m.PlantedCatches(ctx, m.project.ID())
	if err != nil || m.result.Caught+m.result.Missed == 0 {
		return err
	}
	return m.Store.SetSettingJSON(ctx, catchesKey(m.project.ID()), Catches{c.Caught + m.result.Caught, c.Missed + m.result.Missed})
}
