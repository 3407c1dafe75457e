<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.warpfit.Warpfit</id>
  <name>Warpfit</name>
  <summary>Explore NVIDIA GPUs, occupancy and measured what-ifs</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <developer_name>The Warpfit authors</developer_name>
  <description>
    <p>
      Warpfit shows the properties of NVIDIA GPUs and works out how many warps of a CUDA or Triton kernel fit on them,
      what stops more, and what to change. It needs no GPU: it has a catalog, and opens snapshots of other computers.
    </p>
    <ul>
      <li>The health and wiring of a machine, from its driver, a snapshot or pasted text</li>
      <li>The causes of a slow training step, and timed variants of a kernel</li>
      <li>Interactive occupancy charts that export as PNG, SVG or PDF</li>
      <li>Every kernel of a binary, a Triton cache, a build log or a profile</li>
      <li>Comparison of devices and of builds</li>
      <li>Live readings, and checks of the model on a real GPU</li>
    </ul>
  </description>
  <launchable type="desktop-id">org.warpfit.Warpfit.desktop</launchable>
  <provides>
    <binary>warpfit</binary>
    <binary>warpfit-cli</binary>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="0.1.0" date="2026-12-25"/>
  </releases>
</component>
