package toolchain

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"

	"agentschool/internal/host/sandbox/internal/child"
	"agentschool/internal/text/lazy"
)

var (
	javaProperty    = lazy.Regexp(`(?m)^\s*java\.(home|version) = (.*)$`)
	wrapperArchive  = lazy.Regexp(`(?m)^distributionUrl=.*/((?:apache-maven|gradle)-\d[\w.-]*?)-(?:bin|all)\.zip`)
	localRepository = lazy.Regexp(`<localRepository>\s*(/[^<\s]+)\s*</localRepository>`)
)

func findJava(ctx context.Context, p project) (*Toolchain, error) {
	java := "java"
	if home := os.Getenv("JAVA_HOME"); home != "" {
		java = filepath.Join(home, "bin", "java")
	}
	out, err := exec.CommandContext(ctx, java, "-XshowSettings:properties", "-version").CombinedOutput()
	properties := map[string]string{}
	for _, match := range javaProperty().FindAllStringSubmatch(string(out), -1) {
		properties[match[1]] = match[2]
	}
	home := properties["home"]
	if filepath.Base(home) == "jre" { // Java 8 names the runtime inside the JDK
		home = filepath.Dir(home)
	}
	if err != nil || home == "" {
		return nil, missing(ctx, cmp.Or(err, errors.New("java names no home")), "install a JDK, such as https://adoptium.net, and put it on PATH")
	}
	// Debian keeps the JDK's settings under /etc.
	settings, _ := filepath.Glob("/etc/java*") // the pattern is constant
	tools := &Toolchain{
		Version: properties["version"],
		Shared:  append(append(settings, home, "/etc/fonts", "/etc/timezone"), Libraries(home+"/bin/java")...),
		Path:    []string{home + "/bin"},
		Env:     []string{"JAVA_HOME=" + home},
		Links:   map[string]string{}, Files: map[string]string{},
	}
	p.addMaven(tools)
	p.addGradle(tools)
	return tools, nil
}

// addMaven shares the downloaded artifacts, and none of the settings, which hold passwords.
func (p project) addMaven(tools *Toolchain) {
	home := p.buildTool("mvn", ".mvn/wrapper/maven-wrapper.properties", inHome(".m2"))
	if home == "" {
		return
	}
	repository := inHome(".m2/repository")
	if settings, err := os.ReadFile(inHome(".m2/settings.xml")); err == nil {
		if match := localRepository().FindSubmatch(settings); match != nil {
			repository = string(match[1])
		}
	}
	tools.Shared = append(tools.Shared, home+"/bin", home+"/boot", home+"/lib", home+"/conf/logging", home+"/bin/m2.conf", repository)
	tools.Path, tools.Packages = append(tools.Path, home+"/bin"), append(tools.Packages, repository)
	// Offline, Maven rejects an artifact that was downloaded from a mirror it does not know. Renaming the tracking file
	// hides where each artifact came from.
	tools.Env = append(tools.Env, "MAVEN_OPTS=-Dmaven.repo.local="+repository+" -Daether.enhancedLocalRepository.trackingFilename=none"+quickStart)
}

// quickStart holds JVM options for a process that lives only seconds.
const quickStart = " -XX:TieredStopAtLevel=1 -XX:+UseSerialGC"

// addGradle gives the job a temporary layer over the user's caches, because Gradle writes to them even offline.
func (p project) addGradle(tools *Toolchain) {
	user := cmp.Or(os.Getenv("GRADLE_USER_HOME"), inHome(".gradle"))
	home := p.buildTool("gradle", "gradle/wrapper/gradle-wrapper.properties", user)
	if home == "" {
		return
	}
	tools.Shared = append(tools.Shared, home+"/bin", home+"/lib")
	tools.Path = append(tools.Path, home+"/bin")
	tools.Env = append(tools.Env, "GRADLE_USER_HOME="+child.Home+"/.gradle")
	if caches, err := filepath.EvalSymlinks(user + "/caches"); err == nil && p.nearestOf("build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts") {
		tools.Links[child.Home+"/.gradle/caches"], tools.Cache = child.Cache, borrowedCache(caches)
	}
}

func (p project) nearestOf(names ...string) bool {
	for _, name := range names {
		if p.nearest(name) != "" {
			return true
		}
	}
	return false
}

// buildTool finds the home of the version that the project's wrapper has downloaded, or else of the program on PATH.
func (p project) buildTool(program, wrapper, userHome string) string {
	if match := wrapperArchive().FindStringSubmatch(p.nearest(wrapper)); match != nil {
		for _, depth := range []string{"*/*/*", "*/*"} {
			found, _ := filepath.Glob(filepath.Join(userHome, "wrapper/dists", match[1]+depth, "bin", program)) // the name has no wildcard
			if len(found) > 0 {
				return filepath.Dir(filepath.Dir(found[0]))
			}
		}
	}
	found, err := exec.LookPath(program)
	if err == nil {
		found, err = filepath.EvalSymlinks(found)
	}
	if err != nil {
		return ""
	}
	// Homebrew puts a wrapper script on PATH, and the real program under libexec.
	if home := filepath.Dir(filepath.Dir(found)); !exists(home + "/libexec/bin/" + program) {
		return home
	}
	return filepath.Dir(filepath.Dir(found)) + "/libexec"
}

// borrowedCache is one of the user's cache folders. Jobs read it, and their writes to it are discarded.
type borrowedCache string

func (c borrowedCache) Layers() ([]string, error) { return []string{string(c)}, nil }
func (borrowedCache) Keep(fs.FS) error            { return nil }
func (borrowedCache) Refresh(fs.FS)               {}
func (borrowedCache) Trim() error                 { return nil }
