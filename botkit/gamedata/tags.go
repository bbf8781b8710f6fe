package gamedata

// Tags holds a server's tags: for each registry ("block", "item", "fluid"), the
// ids in each tag. Names may carry the "minecraft:" prefix or not.
type Tags = map[string]map[string][]int32

// TagFacts is one of vanilla's tags, with nested tags resolved.
type TagFacts struct {
	Registry, Name string
	IDs            []int32
}

// DefaultTags returns the tags that an unchanged server sends, as far as the
// importer knows them, without prefixes. The maps are new; the slices are shared.
func (r *Release) DefaultTags() Tags {
	tags := Tags{}
	for _, tag := range r.facts.Tags {
		if tags[tag.Registry] == nil {
			tags[tag.Registry] = map[string][]int32{}
		}
		tags[tag.Registry][tag.Name] = tag.IDs
	}
	return tags
}

// overlay returns the default tags with a server's own in their place. A tag
// that the server left out keeps its default, since some servers send none.
// Ids that the release lacks, and registries that no rule reads, are dropped.
func (r *Release) overlay(sent Tags) Tags {
	tags := r.DefaultTags()
	for registry, named := range sent {
		registry = Bare(registry)
		limit := map[string]int{"block": r.Blocks.Len(), "item": r.Items.Len()}[registry]
		if limit == 0 || tags[registry] == nil {
			continue
		}
		for name, ids := range named {
			known := make([]int32, 0, len(ids))
			for _, id := range ids {
				if id >= 0 && int(id) < limit {
					known = append(known, id)
				}
			}
			tags[registry][Bare(name)] = known
		}
	}
	return tags
}
