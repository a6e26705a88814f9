const LEAST_CHARGE = 20;

/** A row of docks, each of which holds one bike. */
export class Station {
  constructor(name, docks, bikes = []) {
    this.name = name;
    this.docks = docks;
    this.bikes = [...bikes];
  }

  /** Hands out the fit bike that has waited longest. */
  release() {
    const index = this.bikes.findIndex(isFit);
    if (index === -1) throw new Error(`No bike is ready at ${this.name}.`);
    return this.bikes.splice(index, 1)[0];
  }

  dock(bike) {
    if (this.bikes.length >= this.docks) throw new Error(`${this.name} is full.`);
    this.bikes.push(bike);
  }

  /** How many bikes the van should bring; below zero, how many it should take away. */
  shortfall() {
    const wanted = Math.round(this.docks / 2);
    const ready = this.bikes.filter(isFit).length;
    return wanted - ready;
  }
}

function isFit(bike) {
  return !bike.faulty && bike.charge >= LEAST_CHARGE;
}
