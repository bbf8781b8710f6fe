package plugins

import (
	"cmp"
	"os"
	"path"
	"slices"
)

// Survey is a server's jars, judged for that server. Its methods leave it as it is, and
// answer what would be if the server or the jars were others.
type Survey struct {
	Server Server
	List   List
	// UnusedUpdates are the jars in the update folder that replace no plugin, and so are never loaded.
	UnusedUpdates List

	surroundings surroundings
}

// On judges the same jars for another server.
func (s Survey) On(server Server) Survey {
	s.Server, s.surroundings.server = server, server
	return s.With(nil, nil)
}

// With judges the jars after some are added, and those with the paths in removed are gone.
func (s Survey) With(added List, removed []string) Survey {
	kept := slices.DeleteFunc(slices.Clone(s.List), func(p Plugin) bool { return slices.Contains(removed, p.File) })
	s.List = append(kept, added...)
	for i := range s.List {
		s.List[i].surroundings = s.surroundings
	}
	s.List.describe()
	s.List.findProblems()
	return s
}

// Inspect reads a jar that lies elsewhere, as if it had the path file in the server folder. It finds no problems; With does.
func (s Survey) Inspect(source, file string) (Plugin, error) {
	jar, err := os.Open(source)
	if err != nil {
		return Plugin{}, err
	}
	defer jar.Close()
	info, err := jar.Stat()
	if err != nil {
		return Plugin{}, err
	}
	alone := List{{File: file, Enabled: true, surroundings: s.surroundings, contents: readJar(jar, info.Size())}}
	alone.describe()
	return alone[0], nil
}

// describe picks each jar's descriptor. A jar made for several loaders is read as the server
// reads it or, if its loader is unknown, as for the one that most of its neighbours are made for.
func (l List) describe() {
	votes := map[Loader]int{}
	for _, p := range l {
		for _, d := range p.descriptors {
			votes[d.Loader]++
		}
	}
	for i := range l {
		p := &l[i]
		folder := path.Dir(p.File)
		rank := func(d Descriptor) int {
			switch {
			case d.Loader.folder() != folder:
				return -1
			case !p.takes(folder, d.Loader):
				return 0
			case d.Loader == Paper || d.Loader == p.server.Loader:
				return len(l) + 1 // A fork reads its own descriptor first.
			}
			return votes[d.Loader]
		}
		if len(p.descriptors) > 0 {
			p.Descriptor = slices.MaxFunc(p.descriptors, func(a, b Descriptor) int { return cmp.Compare(rank(a), rank(b)) })
		} else {
			p.Name = p.stem()
		}
		if p.loaderFor(folder) == BungeeCord && p.Loader != BungeeCord && p.asBungee.ID != "" {
			p.Descriptor = p.asBungee
		}
	}
}
