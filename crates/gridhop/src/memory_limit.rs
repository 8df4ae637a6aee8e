//! How much memory the process may have before the system ends it.

use std::path::Path;
use std::sync::OnceLock;

/// The least of the machine's memory and the limits of the process's control groups, which is how
/// containers are held in. It is known on Linux alone, and read once.
pub(crate) fn memory_limit() -> Option<u64> {
    static LIMIT: OnceLock<Option<u64>> = OnceLock::new();
    let read = |file: &Path| std::fs::read_to_string(file).ok();
    *LIMIT.get_or_init(|| cfg!(target_os = "linux").then(|| least_limit(read)).flatten())
}

fn least_limit(read: impl Fn(&Path) -> Option<String>) -> Option<u64> {
    let machine = read(Path::new("/proc/meminfo")).and_then(|text| {
        let total = text.lines().find_map(|line| line.strip_prefix("MemTotal:"))?;
        total.trim_end_matches("kB").trim().parse::<u64>().ok()?.checked_mul(1024)
    });
    let groups = read(Path::new("/proc/self/cgroup")).unwrap_or_default();
    let limits = groups.lines().filter_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (root, name) = match controllers {
            "" => ("/sys/fs/cgroup", "memory.max"),
            _ if controllers.split(',').any(|controller| controller == "memory") => {
                ("/sys/fs/cgroup/memory", "memory.limit_in_bytes")
            }
            _ => return None,
        };
        // The limits of the groups above hold too. A container may see its own group as the root.
        let limit = |group| read(&Path::new(root).join(group).join(name))?.trim().parse().ok();
        Path::new(group.trim_start_matches('/')).ancestors().filter_map(limit).min()
    });
    limits.chain(machine).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_limit_of_any_group_above_the_process_holds() {
        let limit = |groups, more: &[(&str, &str)]| {
            let own = [("/proc/meminfo", "MemTotal:   9 kB\n"), ("/proc/self/cgroup", groups)];
            least_limit(|file| {
                let found = own.iter().chain(more).find(|(name, _)| Path::new(name) == file);
                found.map(|(_, text)| (*text).into())
            })
        };
        let (pod, own) = ("/sys/fs/cgroup/pod/memory.max", "/sys/fs/cgroup/pod/own/memory.max");
        assert_eq!(limit("0::/pod/own\n", &[(own, "max\n")]), Some(9216));
        assert_eq!(limit("0::/pod/own\n", &[(own, "max\n"), (pod, "700\n")]), Some(700));
        assert_eq!(limit("0::/\n", &[("/sys/fs/cgroup/memory.max", "99999\n")]), Some(9216));
        let first_version = [("/sys/fs/cgroup/memory/memory.limit_in_bytes", "500\n")];
        assert_eq!(limit("5:cpu:/\n4:memory:/docker/1f\n", &first_version), Some(500));
        assert_eq!(least_limit(|_| None), None);
    }
}
