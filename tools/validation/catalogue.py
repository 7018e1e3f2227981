"""Every benchmark, with the source of its reference values."""

from functools import partial

from . import (
    aerofoil,
    ahmed,
    bodies,
    cavities,
    conjugate,
    convection,
    ducts,
    exact,
    modelled_walls,
    motion,
    oblique,
    porous,
    pressure_step,
    pulsating,
    q16,
    rheology,
    turbulence,
    vessels,
    wind,
)
from .outcome import Case

EXACT = "the exact solution"
SCHAEFER_TUREK = "Schäfer & Turek (1996), Notes Numer. Fluid Mech. 52, 547-566"
BRAACK_RICHTER = f"{SCHAEFER_TUREK}, with the values of Braack & Richter (2006)"
FEATFLOW = f"{SCHAEFER_TUREK}, with the values of the FeatFlow series"
JOHNSON_PATEL = "Johnson & Patel (1999), J. Fluid Mech. 378, 19-70, read from figures to about 2%"
WORKSHOP = "case C3.5 of the High-Order CFD Workshop, Wang et al. (2013), doi:10.1002/fld.3767"
GHIA = "Ghia, Ghia & Shin (1982), J. Comput. Phys. 48, 387-411"
ALBENSOEDER = "Albensoeder & Kuhlmann (2005), J. Comput. Phys. 206, 536-558"
ZICK_HOMSY = "Zick & Homsy (1982), J. Fluid Mech. 115, 13-26"
MOSER = "Moser, Kim & Mansour (1999), Phys. Fluids 11, 943-945"
MANUAL = "the figures that the manual states"
FP32 = "the same run in fp32"
LEE_MOSER = "Lee & Moser (2015), J. Fluid Mech. 774, 395-415"
PRANDTL = "Prandtl's law for smooth pipes"
RODRIGUEZ = "the simulation of Rodriguez et al. (2011), as others quote it"
AHMED = "Ahmed, Ramm & Faltin (1984), SAE 840300, as others quote it"
MEILE = "Meile et al. (2011), CFD Letters 3, as others quote it, and Lienhart & Becker (2003)"
LADSON = "Ladson (1988), NASA TM 4074"
MENG_HIBI = "Meng & Hibi (1998), J. Wind Eng. 76, 55-64"
FDA = "Hariharan et al. (2011), J. Biomech. Eng. 133, 041002"
DE_VAHL_DAVIS = "de Vahl Davis (1983), Int. J. Numer. Methods Fluids 3, 249-264, from memory"
TRIC = "Tric, Labrosse & Betrouni (2000), Int. J. Heat Mass Transfer 43, 4043-4056, from memory"
CHANDRASEKHAR = "Chandrasekhar (1961), Hydrodynamic and Hydromagnetic Stability, chapter 2"
GNIELINSKI = "Gnielinski's correlation (1976), from memory, which is good to about 10%"
DIPRIMA = "DiPrima & Swinney (1981), in Hydrodynamic Instabilities and the Transition to Turbulence"
RUSHTON = "Rushton, Costich & Everett (1950), Chem. Eng. Prog. 46, from memory"
BATES = "Bates, Fondy & Corpstein (1963), I&EC Process Des. Dev. 2, 310, as others quote it"
RESTING = "the same body at rest in a stream"
FINER = "the same case on a finer grid"
NETWORK = "the equations of the network"
SPHERES = "the spheres themselves, on a finer grid"
UNCHANGED = "the same run without the change"

quick, full = partial(Case, "quick"), partial(Case, "full")

CATALOGUE = {
    "plane_vortex": quick("Decay of a plane vortex", EXACT, exact.plane_vortex),
    "couette": quick("Couette flow", EXACT, exact.couette),
    "poiseuille": quick("Forced flow between plates", EXACT, exact.poiseuille),
    "pipe": quick("Flow in a pipe", EXACT, exact.pipe),
    "long_pipe": quick("Flow in a pipe of 50 diameters", EXACT, exact.long_pipe),
    "oblique_wave": quick("Decay of an oblique wave", EXACT, oblique.wave),
    "starting_pressure": quick("Pressure of a Taylor-Green start", EXACT, exact.starting_pressure),
    "potential_start": quick("Sound of a potential start", MANUAL, pressure_step.potential_start),
    "repeated_steps": quick("Drag with repeated pressure steps", MANUAL, pressure_step.repeats),
    "duct": quick("Permeability of a square duct", EXACT, porous.duct),
    "sphere_arrays": quick("Permeability of arrays of spheres", ZICK_HOMSY, porous.sphere_arrays),
    "cavity_2d": quick("Square cavity, Re = 1000", GHIA, cavities.square),
    "vortex_street": quick("Vortex street 2D-2, Re = 100", FEATFLOW, bodies.vortex_street),
    "tutorial": quick("The tutorial's car, Re = 520", MANUAL, bodies.tutorial),
    "wind_profile": quick("Wind over rough ground", "the inlet's profile", wind.steady_profile),
    "rayleigh_benard": quick("Onset of convection", CHANDRASEKHAR, convection.onset),
    "couette_torque": quick("Torque between two cylinders", EXACT, motion.couette_torque),
    "towed_cylinder": quick("A towed cylinder, Re = 40", RESTING, motion.towed_cylinder),
    "couette_onset": full("Onset of Taylor's vortices", DIPRIMA, motion.couette_onset),
    "oscillating_sphere": full("An oscillating sphere", EXACT, motion.oscillating_sphere),
    "laminar_tank": full("A Rushton turbine, Re = 5", RUSHTON, motion.laminar_tank),
    "turbulent_tank": full("A Rushton turbine, Re = 50,000", BATES, motion.turbulent_tank),
    "conduction": full("A slab, a contact and a sphere", EXACT, conjugate.exact_solutions),
    "heated_square": full("Heated square cavity", DE_VAHL_DAVIS, convection.square),
    "heated_cube": full("Heated cube, Ra = 1,000,000", TRIC, convection.cube),
    "graetz": full("Heat transfer in laminar pipes", EXACT, ducts.graetz),
    "taylor_aris": full("Dispersion in laminar flow", EXACT, ducts.taylor_aris),
    "heated_channel": full(
        "Heat in a turbulent channel", GNIELINSKI, modelled_walls.heated_channel
    ),
    "heat_sink": full("A chip under a heat sink", FINER, conjugate.heat_sink),
    "oblique_pipes": full("Pipes along (1, 1, 0) and (2, 1, 1)", EXACT, oblique.pipes),
    "womersley": full("Pulsating flow in a tube", EXACT, pulsating.womersley),
    "non_newtonian": full("Carreau and power-law pipes", EXACT, rheology.pipes),
    "vessel_steady": full("A pipe along (2, 1, 1) with openings", EXACT, vessels.steady_pipe),
    "vessel_womersley": full("Pulsating flow in that pipe", EXACT, vessels.pulsating_pipe),
    "branch_split": full("A branch with two resistances", NETWORK, vessels.flow_split),
    "branch_pulses": full("A branch with two Windkessels", NETWORK, vessels.ten_pulses),
    "fda_nozzle": full("The FDA's nozzle, Re = 500", FDA, vessels.nozzle),
    "scanned_packs": full("Scans of packs of spheres", SPHERES, porous.scanned_packs),
    "cavity_3d": full("Cubic cavity, Re = 1000", ALBENSOEDER, cavities.cube),
    "cylinder_20": full("Cylinder 3D-1Z, 20 cells across", BRAACK_RICHTER, bodies.cylinder_20),
    "cylinder_40": full("Cylinder 3D-1Z, 40 cells across", BRAACK_RICHTER, bodies.cylinder_40),
    "sphere_100": full("Sphere, Re = 100", JOHNSON_PATEL, bodies.sphere_100),
    "sphere_300": full("Sphere, Re = 300", JOHNSON_PATEL, bodies.sphere_300),
    "sphere_3700": full("Sphere, Re = 3700", RODRIGUEZ, bodies.subcritical_sphere),
    "taylor_green_256": full(
        "Taylor-Green vortex, Re = 1600, 256³",
        WORKSHOP,
        partial(turbulence.taylor_green, cells=256),
    ),
    "taylor_green_512": full(
        "Taylor-Green vortex, Re = 1600, 512³",
        WORKSHOP,
        partial(turbulence.taylor_green, cells=512),
    ),
    "q16_cavity": full("Cubic cavity in q16", FP32, q16.cavity),
    "q16_taylor_green": full("Taylor-Green vortex in q16, 256³", FP32, q16.taylor_green),
    "q16_sphere": full("Sphere in q16, Re = 100", FP32, q16.sphere),
    "turbulent_channel": full("Turbulent channel, Re_tau = 180", MOSER, turbulence.channel),
    **{
        f"channel_{reynolds}": full(
            f"Channel with the wall model, Re_tau = {reynolds}",
            LEE_MOSER,
            partial(modelled_walls.channel, nominal=reynolds),
        )
        for reynolds in modelled_walls.CHANNELS
    },
    "turbulent_pipe": full("Pipe with the wall model, Re = 10⁶", PRANDTL, modelled_walls.pipe),
    "turbulent_ducts": full("Ducts with openings, Re = 100,000", PRANDTL, modelled_walls.ducts),
    "ahmed": full("Ahmed body, Re = 2.8 million", AHMED, ahmed.without_stilts),
    "ahmed_sensitivity": full(
        "Ahmed body on 10 mm cells, at another time step and place",
        UNCHANGED,
        ahmed.sensitivity,
    ),
    "cylinder_refined": full("Cylinder 3D-1Z, refined", BRAACK_RICHTER, bodies.cylinder_refined),
    "sphere_100_refined": full(
        "Sphere, Re = 100, refined", JOHNSON_PATEL, partial(bodies.sphere_100, refined=True)
    ),
    "sphere_300_refined": full(
        "Sphere, Re = 300, refined", JOHNSON_PATEL, partial(bodies.sphere_300, refined=True)
    ),
    "ahmed_stilts": full("Ahmed body on stilts, over a fixed floor", MEILE, ahmed.on_stilts),
    "ahmed_contributions": full(
        "Ahmed body: its grid, stilts and blockage", UNCHANGED, ahmed.contributions
    ),
    "aerofoil": full("NACA 0012, Re = 6 million", LADSON, aerofoil.polar),
    "wind_gusts": full("A turbulent wind in an empty tunnel", "the inlet's wind", wind.gusts),
    "aij_building": full("Wind round a block, AIJ case A", MENG_HIBI, wind.building),
}
