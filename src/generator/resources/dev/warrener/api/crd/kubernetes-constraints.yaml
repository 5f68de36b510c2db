# What Kubernetes' OpenAPI v3 document says about the types that our resources embed and fabric8's classes do not.
# KubernetesConstraintsIT compares this table with a running API server and prints the entries that differ.
AWSElasticBlockStoreVolumeSource: {required: [volumeID]}
AppArmorProfile: {required: [type]}
AzureDiskVolumeSource:
  required: [diskName, diskURI]
  defaults: {cachingMode: "ReadWrite", fsType: "ext4", kind: "Shared", readOnly: false}
AzureFileVolumeSource: {required: [secretName, shareName]}
CSIVolumeSource: {required: [driver]}
CephFSVolumeSource: {required: [monitors]}
CinderVolumeSource: {required: [volumeID]}
ClusterTrustBundleProjection: {required: [path]}
ConfigMapEnvSource: {defaults: {name: ""}}
ConfigMapKeySelector: {required: [key], atomic: true, defaults: {name: ""}}
ConfigMapProjection: {defaults: {name: ""}}
ConfigMapVolumeSource: {defaults: {name: ""}}
Container:
  required: [name]
  listKeys: {env: [name], ports: [containerPort, protocol], volumeDevices: [devicePath], volumeMounts: [mountPath]}
ContainerPort: {required: [containerPort], defaults: {protocol: "TCP"}}
ContainerResizePolicy: {required: [resourceName, restartPolicy]}
ContainerRestartRule: {required: [action]}
ContainerRestartRuleOnExitCodes: {required: [operator], sets: [values]}
DownwardAPIVolumeFile: {required: [path]}
EnvVar: {required: [name]}
EphemeralContainer:
  required: [name]
  listKeys: {env: [name], ports: [containerPort, protocol], volumeDevices: [devicePath], volumeMounts: [mountPath]}
FileKeySelector: {required: [volumeName, path, key], atomic: true, defaults: {optional: false}}
FlexVolumeSource: {required: [driver]}
GCEPersistentDiskVolumeSource: {required: [pdName]}
GRPCAction: {required: [port], defaults: {service: ""}}
GitRepoVolumeSource: {required: [repository]}
GlusterfsVolumeSource: {required: [endpoints, path]}
HTTPGetAction: {required: [port]}
HTTPHeader: {required: [name, value]}
HostAlias: {required: [ip]}
HostPathVolumeSource: {required: [path]}
ISCSIVolumeSource: {required: [targetPortal, iqn, lun], defaults: {iscsiInterface: "default"}}
KeyToPath: {required: [key, path]}
LabelSelector: {atomic: true}
LabelSelectorRequirement: {required: [key, operator]}
LocalObjectReference: {atomic: true, defaults: {name: ""}}
NFSVolumeSource: {required: [server, path]}
NodeSelector: {required: [nodeSelectorTerms], atomic: true}
NodeSelectorRequirement: {required: [key, operator]}
NodeSelectorTerm: {atomic: true}
ObjectFieldSelector: {required: [fieldPath], atomic: true}
PersistentVolumeClaimTemplate: {required: [spec]}
PersistentVolumeClaimVolumeSource: {required: [claimName]}
PhotonPersistentDiskVolumeSource: {required: [pdID]}
PodAffinityTerm: {required: [topologyKey]}
PodCertificateProjection: {required: [signerName, keyType]}
PodOS: {required: [name]}
PodReadinessGate: {required: [conditionType]}
PodResourceClaim: {required: [name]}
PodSchedulingGate: {required: [name]}
PodSpec:
  required: [containers]
  listKeys:
    containers: [name]
    ephemeralContainers: [name]
    hostAliases: [ip]
    imagePullSecrets: [name]
    initContainers: [name]
    resourceClaims: [name]
    schedulingGates: [name]
    topologySpreadConstraints: [topologyKey, whenUnsatisfiable]
    volumes: [name]
  atomicMaps: [nodeSelector]
PortworxVolumeSource: {required: [volumeID]}
PreferredSchedulingTerm: {required: [weight, preference]}
QuobyteVolumeSource: {required: [registry, volume]}
RBDVolumeSource: {required: [monitors, image], defaults: {keyring: "/etc/ceph/keyring", pool: "rbd", user: "admin"}}
ResourceClaim: {required: [name]}
ResourceFieldSelector: {required: [resource], atomic: true}
ResourceRequirements: {listKeys: {claims: [name]}}
ScaleIOVolumeSource: {required: [gateway, system, secretRef], defaults: {fsType: "xfs", storageMode: "ThinProvisioned"}}
SeccompProfile: {required: [type]}
SecretEnvSource: {defaults: {name: ""}}
SecretKeySelector: {required: [key], atomic: true, defaults: {name: ""}}
SecretProjection: {defaults: {name: ""}}
ServiceAccountTokenProjection: {required: [path]}
ServicePort: {required: [port], defaults: {protocol: "TCP"}}
ServiceSpec: {listKeys: {ports: [port, protocol]}, atomicMaps: [selector]}
SleepAction: {required: [seconds]}
Sysctl: {required: [name, value]}
TCPSocketAction: {required: [port]}
TopologySpreadConstraint: {required: [maxSkew, topologyKey, whenUnsatisfiable]}
TypedLocalObjectReference: {required: [kind, name], atomic: true}
TypedObjectReference: {required: [kind, name]}
Volume: {required: [name]}
VolumeDevice: {required: [name, devicePath]}
VolumeMount: {required: [name, mountPath]}
VsphereVirtualDiskVolumeSource: {required: [volumePath]}
WeightedPodAffinityTerm: {required: [weight, podAffinityTerm]}
