//! Where a file lives, on disk or in the binary, and how it is read.

use super::Problem;
use super::embedded::EmbeddedFile;
use super::file_path::FilePath;
use include_dir::{Dir, include_dir};
use std::borrow::Cow;
use std::path::Path;
use std::{fmt, fs, io};

/// The prefix that names a file embedded in the binary.
pub const BUILTIN: &str = "builtin:";
/// The largest graph, scene or node file, in bytes.
pub const MAX_TEXT_BYTES: u64 = 128 << 20;
/// The largest image or mesh file, in bytes.
pub const MAX_ASSET_BYTES: u64 = 1 << 30;

static GRAPHS: Dir = include_dir!("$CARGO_MANIFEST_DIR/graphs");
static SCENES: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/scenes");
static TEXTURES: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/textures");

/// What a file is expected to hold. Each kind has its own `builtin:` names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Graph,
    Scene,
    Texture,
    Mesh,
    /// A user's WGSL file of nodes.
    Nodes,
}

impl Kind {
    fn embedded(self) -> Option<&'static Dir<'static>> {
        match self {
            Kind::Graph => Some(&GRAPHS),
            Kind::Scene => Some(&SCENES),
            Kind::Texture => Some(&TEXTURES),
            Kind::Mesh | Kind::Nodes => None,
        }
    }

    /// The embedded files directly in `folder` (`""` for the top), by name without extension.
    pub fn builtins(self, folder: &str) -> impl Iterator<Item = (&'static str, &'static [u8])> + use<> {
        let dir = self.embedded().and_then(|top| if folder.is_empty() { Some(top) } else { top.get_dir(folder) });
        dir.into_iter()
            .flat_map(Dir::files)
            .filter_map(|file| Some((file.path().file_stem()?.to_str()?, file.contents())))
    }

    /// How to write the embedded file with this stem, in whichever folder it is.
    fn builtin_named(self, stem: &str) -> Option<String> {
        let folders = self.embedded()?.dirs().filter_map(|folder| folder.path().to_str());
        let folder =
            [""].into_iter().chain(folders).find(|folder| self.builtins(folder).any(|(name, _)| name == stem))?;
        Some(format!("{BUILTIN}{}", format!("{folder}/{stem}").trim_start_matches('/')))
    }

    pub fn noun(self) -> &'static str {
        match self {
            Kind::Graph => "graph",
            Kind::Scene => "scene",
            Kind::Texture => "texture",
            Kind::Mesh => "mesh",
            Kind::Nodes => "node file",
        }
    }
}

/// A file on disk or in the binary. All paths that lead to one file give equal locations, through links too.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Location {
    /// The name after `builtin:`.
    Builtin(String),
    /// A file on disk, which need not exist.
    File(FilePath),
    /// A file inside a model. No path names it.
    #[doc(hidden)]
    Embedded(EmbeddedFile),
}

impl Location {
    /// A path as given on the command line: `builtin:NAME`, or relative to the working folder.
    pub fn new(path: impl AsRef<Path>) -> Self {
        let path = path.as_ref();
        match path.to_str().and_then(|text| text.strip_prefix(BUILTIN)) {
            Some(name) => Location::Builtin(name.to_owned()),
            None => Location::File(FilePath::new(path)),
        }
    }

    /// Resolves a path written inside this file. Through a link, it starts beside the file that the link leads to.
    #[doc(hidden)]
    pub fn join(&self, written: &str) -> Location {
        let written = written.replace('\\', "/");
        match self.folder() {
            Some(folder) if !written.starts_with(BUILTIN) => Location::new(folder.join(written)),
            _ => Location::new(written),
        }
    }

    /// How this file would write the path of `target`: the inverse of [`Location::join`].
    #[doc(hidden)]
    pub fn refer_to(&self, target: &Location) -> String {
        let Location::File(target) = target else { return target.to_string() };
        let path = self.folder().map_or_else(|| target.given().to_owned(), |folder| target.relative_to(folder));
        let written = path.to_string_lossy().replace('\\', "/");
        if written.starts_with(BUILTIN) { format!("./{written}") } else { written }
    }

    /// The absolute path that the file was reached by, links included. `None` for a built-in file.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Location::File(path) => Some(path.given()),
            _ => None,
        }
    }

    /// What [`Location::new`] takes back from any working folder.
    #[cfg(feature = "editor")]
    pub(crate) fn full_name(&self) -> String {
        self.path().map_or_else(|| self.to_string(), |path| path.to_string_lossy().into_owned())
    }

    /// The absolute path with no link in it.
    pub(crate) fn real_path(&self) -> Option<&Path> {
        match self {
            Location::File(path) => Some(path.real()),
            _ => None,
        }
    }

    /// The folder that the paths inside this file start from.
    #[doc(hidden)]
    pub fn folder(&self) -> Option<&Path> {
        self.real_path()?.parent()
    }

    fn named_path(&self) -> &Path {
        match self {
            Location::File(path) => path.given(),
            Location::Builtin(name) => Path::new(name),
            Location::Embedded(file) => Path::new(file.name()),
        }
    }

    /// The name without folder or extension.
    pub(crate) fn stem(&self) -> Cow<'_, str> {
        self.named_path().file_stem().unwrap_or_default().to_string_lossy()
    }

    /// In lower case, and empty if it has none.
    #[cfg(feature = "gpu")]
    pub(crate) fn extension(&self) -> String {
        self.named_path().extension().unwrap_or_default().to_string_lossy().to_lowercase()
    }

    /// Says why the file cannot be read, without reading it.
    #[doc(hidden)]
    pub fn check(&self, kind: Kind) -> Result<(), Problem> {
        let Some(path) = self.path() else { return self.read(kind).map(drop) };
        let metadata = fs::metadata(path).map_err(|error| self.unreadable(kind, &error))?;
        let limit = if matches!(kind, Kind::Texture | Kind::Mesh) { MAX_ASSET_BYTES } else { MAX_TEXT_BYTES };
        // A device or a pipe could be read for ever.
        if !metadata.is_file() {
            return Err(Problem::error(format!("cannot read the {}: this is not a file", kind.noun())).in_file(self));
        }
        if metadata.len() > limit {
            let message = format!("the file is larger than the limit of {} MB for a {}", limit >> 20, kind.noun());
            return Err(Problem::error(message).in_file(self));
        }
        Ok(())
    }

    #[doc(hidden)]
    pub fn read(&self, kind: Kind) -> Result<Cow<'_, [u8]>, Problem> {
        match self {
            Location::Embedded(file) => Ok(Cow::Borrowed(file.bytes())),
            Location::File(path) => {
                self.check(kind)?;
                fs::read(path.given()).map(Cow::Owned).map_err(|error| self.unreadable(kind, &error))
            }
            Location::Builtin(name) => {
                let (folder, stem) = name.rsplit_once('/').unwrap_or(("", name));
                let found = kind.builtins(folder).find(|(builtin, _)| *builtin == stem);
                found.map(|(_, bytes)| Cow::Borrowed(bytes)).ok_or_else(|| {
                    let problem = Problem::error(format!("there is no built-in {} named `{name}`", kind.noun()));
                    match kind.builtin_named(stem) {
                        Some(meant) => problem.suggest(Some(&meant)),
                        None => problem.offer(stem, kind.builtins(folder).map(|(builtin, _)| builtin)),
                    }
                    .in_file(self)
                })
            }
        }
    }

    /// Reads UTF-8 text, without its byte-order mark and with `\n` for every line ending.
    pub(crate) fn read_text(&self, kind: Kind) -> Result<String, Problem> {
        let text = String::from_utf8(self.read(kind)?.into_owned()).map_err(|error| {
            let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            let line = 1 + valid.iter().filter(|&&byte| byte == b'\n').count();
            Problem::error(format!("line {line} is not UTF-8 text")).in_file(self).with_help("save the file as UTF-8")
        })?;
        Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
    }

    fn unreadable(&self, kind: Kind, error: &io::Error) -> Problem {
        let cause = if error.kind() == io::ErrorKind::NotFound { "no such file".into() } else { error.to_string() };
        let shipped = kind.builtin_named(&self.stem());
        Problem::error(format!("cannot read the {}: {cause}", kind.noun())).in_file(self).suggest(shipped.as_deref())
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Location::Builtin(name) => write!(f, "{BUILTIN}{name}"),
            Location::Embedded(file) => file.fmt(f),
            Location::File(path) => {
                let path = path.given();
                let here = std::env::current_dir().unwrap_or_default();
                path.strip_prefix(here).ok().filter(|rest| *rest != Path::new("")).unwrap_or(path).display().fmt(f)
            }
        }
    }
}
