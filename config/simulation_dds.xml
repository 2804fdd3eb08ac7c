<?xml version="1.0" encoding="UTF-8"?>
<!-- Fast DDS in a simulated run. A node that starts on a busy machine can miss the others' greeting, and would then
     wait 3 s for their next announcement. This also replaces a lab's own profile, which may name real robots. -->
<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <participant profile_name="caql_simulation" is_default_profile="true">
    <rtps>
      <builtin>
        <discovery_config>
          <leaseAnnouncement><sec>0</sec><nanosec>400000000</nanosec></leaseAnnouncement>
        </discovery_config>
      </builtin>
    </rtps>
  </participant>
</profiles>
