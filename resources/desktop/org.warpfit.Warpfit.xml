<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-cubin">
    <comment>CUDA binary</comment>
    <glob pattern="*.cubin"/>
  </mime-type>
  <mime-type type="application/x-cuda-fatbin">
    <comment>CUDA fat binary</comment>
    <glob pattern="*.fatbin"/>
    <magic><match type="little32" offset="0" value="0xba55ed50"/></magic>
  </mime-type>
  <mime-type type="application/x-ncu-occ">
    <comment>Nsight Compute occupancy calculation</comment>
    <glob pattern="*.ncu-occ"/>
  </mime-type>
  <mime-type type="application/x-ncu-rep">
    <comment>Nsight Compute report</comment>
    <glob pattern="*.ncu-rep"/>
  </mime-type>
  <!-- These two are known by content. Claiming *.json would take other programs' files. -->
  <mime-type type="application/x-warpfit-snapshot">
    <comment>Warpfit GPU snapshot</comment>
    <sub-class-of type="application/json"/>
    <glob pattern="*.snapshot.json"/>
    <magic priority="80"><match type="string" offset="0:64" value="&quot;warpfit-snapshot&quot;"/></magic>
  </mime-type>
  <mime-type type="application/x-warpfit-scenarios">
    <comment>Warpfit scenarios</comment>
    <sub-class-of type="application/json"/>
    <glob pattern="*.scenarios.json"/>
    <magic priority="80"><match type="string" offset="0:64" value="&quot;warpfit-scenarios&quot;"/></magic>
  </mime-type>
</mime-info>
