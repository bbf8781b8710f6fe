package web

import (
	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/mcp/clients"
)

func (p *Page) setup(r request) (any, error) {
	var asked struct {
		Client    string
		Elsewhere bool
	}
	if err := r.decode(&asked); err != nil {
		return nil, err
	}
	if asked.Client == "" {
		return clients.Names, nil
	}
	return p.config.Setup(asked.Client, asked.Elsewhere)
}

func (p *Page) listAreas(request) (any, error) { return p.config.Areas(), nil }

func (p *Page) addArea(r request) (any, error) {
	var area action.Area
	if err := r.decode(&area); err != nil {
		return nil, err
	}
	if err := p.config.Protect(area); err != nil {
		return nil, err
	}
	p.record("protect_area", map[string]string{"name": area.Name, "dimension": area.Dimension, "from": area.From.String(), "to": area.To.String()})
	return p.config.Areas(), nil
}
