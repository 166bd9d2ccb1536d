//! The town's colors, in sRGB: warm walls and roofs, set off by cool water and distance.

pub const CREAM: u32 = 0xf8ecd2;
pub const OCHRE: u32 = 0xf3bd55;
pub const CORAL: u32 = 0xee8468;
pub const ROSE: u32 = 0xf4b6a6;
pub const SKY_BLUE: u32 = 0x8cc0d8;
pub const MINT: u32 = 0xa6d3b4;
pub const WHITE: u32 = 0xfffaf0;

pub const TILE: u32 = 0xd3603c;
pub const BRICK: u32 = 0xa9473a;
pub const SLATE: u32 = 0x50668c;
pub const VERDIGRIS: u32 = 0x4aa596;
pub const RED: u32 = 0xe2483a;

pub const STONE: u32 = 0xd2bc9c;
pub const PALE_STONE: u32 = 0xeadbc0;
pub const DARK_STONE: u32 = 0xa8947f;
pub const ROCK: u32 = 0xa39fa6;
pub const WOOD: u32 = 0xb57e4e;
pub const BARK: u32 = 0x74503c;
pub const IRON: u32 = 0x34405a;
pub const GLASS: u32 = 0x3f5f86;

pub const SAND: u32 = 0xeed9a4;
pub const GRASS: u32 = 0x9cc45a;
pub const LEAF: u32 = 0x6fae4c;
pub const LIME: u32 = 0xafcc54;
pub const CYPRESS: u32 = 0x38805c;
pub const BLOSSOM: u32 = 0xf9b4c4;

/// From the nearest range to the farthest.
pub const HILLS: [u32; 4] = [0x74b08a, 0x7fb6b0, 0x94bcd4, 0xb2cbe8];
pub const CLOUD_SHADE: u32 = 0xdfe4f4;
pub const LAKE: u32 = 0x0c6a80;
pub const SHALLOWS: u32 = 0x50d0c0;
pub const INK: u32 = 0x3a2838;
pub const SUNLIGHT: u32 = 0xffecd0;
