//! Writes small glTF files, and reads back what they became.

use bytemuck::Pod;
use lavis::glam::Vec3;
use lavis::import::{self, Model, Options};
use lavis::scene::{Material, animation::Playback};
use lavis_tests::assert_close;
use serde_json::{Value, json};

pub const I8: u32 = 5120;
pub const U8: u32 = 5121;
pub const I16: u32 = 5122;
pub const U16: u32 = 5123;
pub const F32: u32 = 5126;

#[derive(Clone, Debug)]
pub struct Gltf {
    pub json: Value,
    pub binary: Vec<u8>,
}

impl Gltf {
    /// One node with one triangle: the origin, +X and +Y.
    pub fn triangle() -> Self {
        let json = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {}}]}],
        });
        let mut file = Self { json, binary: Vec::new() };
        file.attribute("POSITION", "VEC3", &[0., 0., 0., 1., 0., 0., 0., 1., 0.]);
        file
    }

    pub fn with(mut self, key: &str, value: Value) -> Self {
        self.json[key] = value;
        self
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    /// Appends to one of the top-level lists, and gives the index.
    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let mut items = self.json[list].as_array().cloned().unwrap_or_default();
        items.push(item);
        let index = items.len() - 1;
        self.json[list] = items.into();
        index
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len()});
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.json["buffers"] = json!([{"byteLength": self.binary.len()}]);
        self.push("bufferViews", view)
    }

    pub fn accessor<T: Pod>(&mut self, shape: &str, component: u32, numbers: &[T]) -> usize {
        let width = if shape == "MAT4" { 16 } else { shape[3..].parse().unwrap_or(1) };
        let (view, count) = (self.view(bytemuck::cast_slice(numbers)), numbers.len() / width);
        self.push(
            "accessors",
            json!({"bufferView": view, "componentType": component, "type": shape, "count": count}),
        )
    }

    pub fn floats(&mut self, shape: &str, numbers: &[f32]) -> usize {
        self.accessor(shape, F32, numbers)
    }

    pub fn attribute(&mut self, name: &str, shape: &str, numbers: &[f32]) {
        self.primitive()["attributes"][name] = self.floats(shape, numbers).into();
    }

    /// Gives the triangle this material.
    pub fn wearing(mut self, material: Value) -> Self {
        self.primitive()["material"] = self.push("materials", material).into();
        self
    }

    /// Gives the triangle this picture as its base color.
    pub fn painted(mut self, picture: &[u8]) -> Self {
        self.attribute("TEXCOORD_0", "VEC2", &[0., 0., 1., 0., 0., 1.]);
        let view = self.view(picture);
        let image = self.push("images", json!({"bufferView": view, "name": "paint"}));
        let texture = self.push("textures", json!({"source": image}));
        self.wearing(json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": texture}}}))
    }

    /// Adds an animation of one channel with keys at 1 and 3 seconds.
    pub fn animate(&mut self, node: usize, path: &str, interpolation: &str, values: &[f32]) {
        let shape = match path {
            "rotation" => "VEC4",
            "weights" => "SCALAR",
            _ => "VEC3",
        };
        let (input, output) = (self.floats("SCALAR", &[1.0, 3.0]), self.floats(shape, values));
        let samplers = json!([{"input": input, "output": output, "interpolation": interpolation}]);
        let channels = json!([{"sampler": 0, "target": {"node": node, "path": path}}]);
        self.push("animations", json!({"name": path, "samplers": samplers, "channels": channels}));
    }

    pub fn glb(&self) -> Vec<u8> {
        self.glb_with_text(self.json.to_string().into_bytes())
    }

    pub fn glb_with_text(&self, mut text: Vec<u8>) -> Vec<u8> {
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let (json, binary) = (text.len(), self.binary.len());
        let header = [*b"glTF", word(2), word(28 + json + binary), word(json), *b"JSON"];
        [header.as_flattened(), &text, &word(binary), b"BIN\0", &self.binary].concat()
    }

    #[track_caller]
    pub fn load(&self) -> Model {
        self.load_with(|_| {})
    }

    #[track_caller]
    pub fn load_with(&self, edit: impl FnOnce(&mut Options)) -> Model {
        let mut options = Options::default();
        edit(&mut options);
        import::from_bytes(self.glb(), None, &options).unwrap()
    }

    #[track_caller]
    pub fn assert_refused(&self, words: &str) {
        let message = import::from_bytes(self.glb(), None, &Options::default()).unwrap_err().to_string();
        assert!(message.contains(words), "{message:?} lacks {words:?}");
    }
}

/// Every point, line and triangle in the world, unposed, to a thousandth and in a fixed order.
pub fn faces(model: &Model) -> Vec<Vec<[i32; 3]>> {
    let mut faces = Vec::new();
    for (_, instance) in model.scene.instances() {
        let mesh = model.scene.mesh(instance.mesh).unwrap();
        let (positions, indices) = mesh.geometry().unwrap();
        for face in indices.chunks(3 - mesh.topology() as usize) {
            let place = |&index: &u32| instance.transform.transform_point3(positions[index as usize]);
            let mut face: Vec<_> =
                face.iter().map(|i| (place(i) * 1e3).round().as_ivec3().to_array()).collect();
            let first = (0..face.len()).min_by_key(|&corner| face[corner]).unwrap();
            face.rotate_left(first);
            faces.push(face);
        }
    }
    faces.sort();
    faces
}

pub fn material(model: &Model) -> &Material {
    model.scene.material(model.scene.instances().next().unwrap().1.material).unwrap()
}

#[track_caller]
pub fn assert_near(found: Vec3, expected: [f32; 3]) {
    assert_close(found, expected, 1e-4);
}

#[track_caller]
pub fn assert_warned(model: &Model, words: &str) {
    assert!(matches!(&model.warnings[..], [only] if only.contains(words)), "{:?}", model.warnings);
}

/// Poses the model by its first clip, and checks that a `Playback` that comes from another time does the same.
pub fn play(model: &mut Model, seconds: f32) {
    let (mut played, mut playback) = (model.scene.clone(), Playback::new(&model.rig, 0).unwrap());
    for seconds in [seconds + 0.7, seconds] {
        playback.seek(seconds).unwrap();
        playback.pose(&mut played).unwrap();
    }
    model.rig.pose(&mut model.scene, Some(0), seconds).unwrap();
    for (id, wanted) in model.scene.instances() {
        let found = played.instance(id).unwrap();
        assert!(found.transform.abs_diff_eq(wanted.transform, 1e-4) && found.visible == wanted.visible);
    }
    assert_near(played.bounds().min, model.scene.bounds().min.into());
    assert_near(played.bounds().max, model.scene.bounds().max.into());
    assert!(played.materials().eq(model.scene.materials()));
    for ((_, found), (_, wanted)) in played.lights().zip(model.scene.lights()) {
        assert_near(found.position, wanted.position.into());
        assert_near(found.direction, wanted.direction.into());
        assert_eq!(
            (found.kind, found.intensity, found.visible),
            (wanted.kind, wanted.intensity, wanted.visible)
        );
    }
    for index in 0..model.rig.cameras.len() {
        let (found, wanted) =
            (playback.camera(index).unwrap(), model.rig.camera(index, Some(0), seconds).unwrap());
        assert_near(found.position, wanted.position.into());
        assert!(found.rotation.abs_diff_eq(wanted.rotation, 1e-5) && found.projection == wanted.projection);
    }
}
