use mr_runtime::metamorphic;

#[derive(Clone, Copy, Debug, PartialEq, mr_runtime::Draw)]
pub struct Span {
    pub hours: u8,
}

impl std::fmt::Display for Span {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "PT{}H", self.hours)
    }
}

/// Reads "PT1H", "pt02h", " PT3H", "PT+4H", "PT10H ", "Pt200H" or "pT77h".
#[metamorphic]
pub fn parse(text: &str) -> Option<Span> {
    let text = text.trim().to_uppercase();
    Some(Span { hours: text.strip_prefix("PT")?.strip_suffix('H')?.parse().ok()? })
}

/// The lower case of `İ` ends in a mark that is no letter, which a second call takes out.
#[metamorphic]
pub fn key(name: &str) -> String {
    name.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

#[derive(Debug, Default)]
pub struct Stack(Vec<u8>);

#[metamorphic(source(self = history(Stack::default(), |it, item: u8| it.push(item))))]
impl Stack {
    #[metamorphic]
    pub fn push(&mut self, item: u8) {
        self.0.push(item);
    }

    #[metamorphic]
    pub fn size(&self) -> usize {
        self.0.len()
    }
}

#[metamorphic]
pub fn squeeze(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[metamorphic]
pub fn port(text: &str) -> Option<u32> {
    let hex = text.strip_prefix("0x").map(|digits| u32::from_str_radix(digits, 16));
    hex.unwrap_or(text.parse()).ok().filter(|port| (1..=49_151).contains(port))
}

#[derive(Clone, Copy, PartialEq, mr_runtime::Draw)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

impl std::fmt::Debug for Point {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "({}, {})", self.x, self.y)
    }
}

#[metamorphic]
pub fn mirrored(point: Point) -> Point {
    Point { x: -point.x, y: point.y }
}
