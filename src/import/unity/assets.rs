//! Finds a Unity project's files by the GUIDs in their `.meta` files.

use crate::base::{Filter, Texture, Wrap};
use crate::scene::IMAGE_EXTENSIONS;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// What a search finds beside images, if only so that a message can name it.
const OTHER_ASSETS: [&str; 9] =
    ["shadergraph", "shadersubgraph", "mat", "shader", "hlsl", "cginc", "cubemap", "rendertexture", "asset"];
const PACKAGE_CACHE: &str = "Library/PackageCache";
/// A search gives up after this many files in a project, and much sooner in any other folder.
const MOST_IN_PROJECT: usize = 1_000_000;
const MOST_ELSEWHERE: usize = 20_000;

pub struct Assets {
    found: FxHashMap<String, PathBuf>,
    /// The files that a search has given.
    used: BTreeSet<PathBuf>,
    /// The files not looked at yet, likeliest first. A search reads on only until it finds its GUID.
    unread: Box<dyn Iterator<Item = DirEntry>>,
    /// The folders that are searched, each to a depth.
    roots: Vec<(PathBuf, usize)>,
    /// How many files a search looks at.
    limit: usize,
}

impl Assets {
    /// The file's own folder, then the project or package that it is in.
    pub fn around(file: &Path) -> Assets {
        let folder = file.parent().unwrap_or(file);
        let is_project = |folder: &&Path| {
            let is_inside = |name: &&str| file.starts_with(folder.join(name));
            folder.join("Assets").is_dir() && ["Assets", "Packages", "Library"].iter().any(is_inside)
        };
        let project = folder.ancestors().find(is_project);
        let package = folder.ancestors().find(|folder| folder.join("package.json.meta").is_file());
        let mut roots = vec![(folder.to_owned(), 1)];
        match project {
            Some(project) => {
                roots.extend(["Assets", "Packages", PACKAGE_CACHE].map(|name| (project.join(name), usize::MAX)));
            }
            None => {
                // A folder that has a `.meta` file was copied out of a project together with its neighbours.
                let top = folder.ancestors().find(|folder| !meta_of(folder).is_file());
                roots.push((package.or(top).unwrap_or(folder).to_owned(), 8));
            }
        }
        let limit = if project.is_some() { MOST_IN_PROJECT } else { MOST_ELSEWHERE };
        let unread = Box::new(walk(roots.clone(), limit));
        Assets { found: FxHashMap::default(), used: BTreeSet::new(), unread, roots, limit }
    }

    /// Every `.mat` file, some twice. Downloaded packages cannot know a project's own graphs, and are passed over.
    pub fn materials(&self) -> impl Iterator<Item = PathBuf> + use<> {
        let is_own = |root: &PathBuf| !root.ends_with(PACKAGE_CACHE) || self.roots[0].0.starts_with(root);
        let roots = self.roots.iter().filter(|(root, _)| is_own(root)).cloned().collect();
        walk(roots, self.limit).map(DirEntry::into_path).filter(|path| extension(path) == "mat")
    }

    pub fn find(&mut self, guid: &str) -> Option<PathBuf> {
        while !self.found.contains_key(guid) {
            let path = self.unread.next()?.into_path();
            if (is_readable_image(&path) || OTHER_ASSETS.contains(&extension(&path).as_str()))
                && let Some(own) = guid_of(&path)
            {
                self.found.entry(own).or_insert(path);
            }
        }
        let path = self.found[guid].clone();
        self.used.insert(path.clone());
        Some(path)
    }

    /// Every file that a search has given, and its `.meta` file.
    pub fn used(&self) -> impl Iterator<Item = PathBuf> {
        self.used.iter().flat_map(|path| [path.clone(), meta_of(path)])
    }
}

fn walk(roots: Vec<(PathBuf, usize)>, limit: usize) -> impl Iterator<Item = DirEntry> {
    let is_visible = |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.');
    let entries = roots.into_iter().flat_map(move |(root, depth)| {
        WalkDir::new(root).max_depth(depth).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_visible)
    });
    entries.take(limit).flatten()
}

pub fn guid_of(asset: &Path) -> Option<String> {
    field(&read_start(&meta_of(asset), 256), "guid").filter(|guid| !guid.is_empty()).map(String::from)
}

/// Whether the GUID stands for the assets that come with Unity, which have no files.
pub fn is_built_in(guid: &str) -> bool {
    matches!(guid, "0000000000000000e000000000000000" | "0000000000000000f000000000000000")
}

pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn is_readable_image(path: &Path) -> bool {
    IMAGE_EXTENSIONS.contains(&extension(path).as_str())
}

/// The image with the import settings of its `.meta` file. A graph refers to it as `written`.
pub fn texture(image: &Path, written: String) -> Texture {
    let meta = read_start(&meta_of(image), 1 << 14);
    let is = |name, value| field(&meta, name) == Some(value);
    let wrap = match field(&meta, "wrapU").or_else(|| field(&meta, "wrapMode")) {
        Some("1") => Wrap::Clamp,
        Some("2" | "3") => Wrap::Mirror,
        _ => Wrap::Repeat,
    };
    let is_normal_map = is("textureType", "1");
    let filter = if is("filterMode", "0") { Filter::Nearest } else { Filter::Linear };
    let srgb = !is("sRGBTexture", "0") && !is_normal_map;
    // Unity decodes such a texture whatever it is used for, and the graph was tuned to that.
    Texture { path: written, srgb, always_srgb: srgb, wrap, filter }
}

/// Up to `limit` bytes of a file.
pub fn read_bytes(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    // Opening a pipe would wait for ever.
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("this is not a file"));
    }
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Up to `limit` bytes of a file as text, or nothing if it cannot be read.
pub fn read_start(path: &Path, limit: u64) -> String {
    String::from_utf8_lossy(&read_bytes(path, limit).unwrap_or_default()).into_owned()
}

fn meta_of(path: &Path) -> PathBuf {
    path.with_added_extension("meta")
}

/// The value of the first `name: value` line.
fn field<'a>(yaml: &'a str, name: &str) -> Option<&'a str> {
    yaml.lines().find_map(|line| Some(line.trim_start().strip_prefix(name)?.strip_prefix(':')?.trim()))
}
