//! A network and a view of the files that no other process shares.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use nix::errno::Errno;
use nix::libc;
use nix::mount::{MsFlags, mount};
use nix::sched::{CloneFlags, unshare};
use nix::sys::socket::{AddressFamily, SockFlag, SockProtocol, SockType, socket};
use nix::sys::statvfs::{FsFlags, statvfs};
use rustix::process::{getegid, geteuid};

use crate::driver::confinement::{Folders, Rules};

const NONE: Option<&str> = None;

/// Makes every mount read-only, and covers the program's folders with layers of up to `memory` bytes, which take
/// what it writes and vanish with it. Gives the `linked` folder, if that could be covered too.
pub(super) fn enter(rules: &Rules, memory: u64) -> Result<Option<&PathBuf>> {
    let Rules { folders: Folders { own, linked, shared }, temp, .. } = rules;
    let working_folder = std::env::current_dir()?;
    leave_the_shared_namespaces().context("cannot make namespaces")?;
    start_loopback().context("cannot start the loopback device")?;
    make_all_read_only()?;

    // One of these folders may lie in another, so all are opened before any is covered.
    mount_memory(temp, memory)?;
    let (layers, shared_folder) = (File::open(temp)?, File::open(shared)?);
    let own: Vec<_> = own.iter().filter_map(|path| Some((path, File::open(path).ok()?))).collect();
    // The kernel refuses this for a folder with a mount inside, which then stays read-only.
    let is_covered = File::open(linked).and_then(|folder| cover(linked, &folder, &layers)).is_ok();
    for (path, folder) in &own {
        cover(path, folder, &layers).with_context(|| format!("cannot cover {}", path.display()))?;
    }
    mount(Some(&path_of(&shared_folder)), shared, NONE, MsFlags::MS_BIND, NONE)?;
    remount(shared, MsFlags::empty()).with_context(|| format!("cannot share {}", shared.display()))?;
    mount_memory(temp, memory)?;
    // The working folder is still the one under the covers.
    std::env::set_current_dir(working_folder)?;
    Ok(is_covered.then_some(linked))
}

fn leave_the_shared_namespaces() -> io::Result<()> {
    let (user, group) = (geteuid().as_raw(), getegid().as_raw());
    unshare(CloneFlags::CLONE_NEWUSER | CloneFlags::CLONE_NEWNS | CloneFlags::CLONE_NEWNET)?;
    fs::write("/proc/self/setgroups", "deny")?;
    fs::write("/proc/self/uid_map", format!("{user} {user} 1"))?;
    fs::write("/proc/self/gid_map", format!("{group} {group} 1"))?;
    Ok(mount(NONE, "/", NONE, MsFlags::MS_REC | MsFlags::MS_PRIVATE, NONE)?)
}

/// Lets the test reach the servers that it starts. This is the netlink request of `ip link set lo up`.
fn start_loopback() -> io::Result<()> {
    const LOOPBACK: u32 = 1;
    let up = (libc::IFF_UP as u32).to_ne_bytes();
    let flags = (libc::NLM_F_REQUEST | libc::NLM_F_ACK) as u16;
    // A `nlmsghdr` and an `ifinfomsg`, of 16 bytes each.
    let header = [&32_u32.to_ne_bytes()[..], &libc::RTM_NEWLINK.to_ne_bytes(), &flags.to_ne_bytes(), &[0; 8]];
    let link = [[0; 4], LOOPBACK.to_ne_bytes(), up, up];
    let kernel =
        socket(AddressFamily::Netlink, SockType::Raw, SockFlag::SOCK_CLOEXEC, SockProtocol::NetlinkRoute)?;
    let mut kernel = File::from(kernel);
    kernel.write_all(&[header.concat(), link.concat()].concat())?;
    let mut answer = [0; 20];
    kernel.read_exact(&mut answer)?;
    match i32::from_ne_bytes([answer[16], answer[17], answer[18], answer[19]]) {
        0 => Ok(()),
        error => Err(io::Error::from_raw_os_error(-error)),
    }
}

/// Landlock alone would let a file's permissions, owner and times be changed.
fn make_all_read_only() -> Result<()> {
    for line in fs::read("/proc/self/mountinfo")?.split(|&byte| byte == b'\n') {
        let mut fields = line.split(|&byte| byte == b' ').skip(4);
        let (Some(point), Some(options)) = (fields.next(), fields.next()) else { continue };
        if options.starts_with(b"ro") {
            continue;
        }
        let point = unescape(point);
        match remount(&point, MsFlags::MS_RDONLY) {
            // The program cannot reach such a mount either: it is hidden, broken or another user's.
            Ok(()) | Err(Errno::ENOENT | Errno::EINVAL | Errno::EACCES | Errno::ENOTCONN | Errno::ESTALE) => {
            }
            Err(error) => return Err(error).with_context(|| format!("cannot protect {}", point.display())),
        }
    }
    Ok(())
}

/// The list of mounts writes a space as `\040`.
fn unescape(mut text: &[u8]) -> PathBuf {
    let mut path = Vec::new();
    while let Some((&first, rest)) = text.split_first() {
        let length = if first == b'\\' { rest.len().min(3) } else { 0 };
        let octal = rest[..length].iter().map(|digit| digit & 7).reduce(|high, low| high << 3 | low);
        path.push(octal.unwrap_or(first));
        text = &rest[length..];
    }
    OsString::from_vec(path).into()
}

/// The kernel refuses to drop a restriction that the mount came with, so those are named again.
fn remount(point: &Path, mut flags: MsFlags) -> nix::Result<()> {
    let old = statvfs(point)?.flags();
    flags.set(MsFlags::MS_NOSUID, old.contains(FsFlags::ST_NOSUID));
    flags.set(MsFlags::MS_NODEV, old.contains(FsFlags::ST_NODEV));
    flags.set(MsFlags::MS_NOEXEC, old.contains(FsFlags::ST_NOEXEC));
    mount(NONE, point, NONE, MsFlags::MS_REMOUNT | MsFlags::MS_BIND | flags, NONE)
}

fn mount_memory(point: &Path, size: u64) -> Result<()> {
    mount(Some("tmpfs"), point, Some("tmpfs"), MsFlags::empty(), Some(&*format!("size={size},mode=700")))
        .with_context(|| format!("cannot mount {}", point.display()))
}

/// Shows `folder` at `point`, under a new layer that is kept in `layers`.
fn cover(point: &Path, folder: &File, layers: &File) -> io::Result<()> {
    let [upper, work] =
        ["upper", "work"].map(|kind| path_of(layers).join(format!("{kind}{}", folder.as_raw_fd())));
    fs::create_dir(&upper).and_then(|()| fs::create_dir(&work))?;
    let (lower, upper, work) = (path_of(folder), upper.display(), work.display());
    let options = format!("lowerdir={},upperdir={upper},workdir={work},userxattr", lower.display());
    Ok(mount(Some("overlay"), point, Some("overlay"), MsFlags::empty(), Some(&*options))?)
}

/// A path that leads to an open folder even when it is covered, and needs no quoting.
fn path_of(folder: &File) -> PathBuf {
    format!("/proc/self/fd/{}", folder.as_raw_fd()).into()
}

#[test]
fn a_mount_point_is_unescaped() {
    assert_eq!(unescape(br"/mnt/my\040disk\134"), Path::new(r"/mnt/my disk\"));
}
